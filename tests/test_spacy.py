import spacy

import modeling_zar

TEXTS = ["La niña fue a la biblioteca. Pidió un libro.", "Ana vino y cenó."]


def test_component(tiny_folder):
    nlp = spacy.blank("es")
    nlp.add_pipe("zar", config={"model": str(tiny_folder), "threshold": 0.1})
    resolve = modeling_zar.load(tiny_folder, threshold=0.1, language="es")
    for doc, result in zip([nlp(TEXTS[0]), *nlp.pipe(TEXTS)], [resolve(TEXTS[0]), *resolve(TEXTS)], strict=True):
        assert (doc._.zeros, doc._.entities, doc._.restored) == (
            result["zeros"],
            result["entities"],
            result["restored"],
        )
        assert len(doc.spans) == len(result["entities"])
    doc = nlp(TEXTS[0])
    assert doc._.entities[0]["mentions"][0]["text"] in doc.spans["zar_0"][0].text
