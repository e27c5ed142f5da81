import pytest
from markup import check_positions, restoration

POSITIONS = [
    "Como llovía, ^se {sX quedó} en casa.",
    "^{sX Desayunó} y ^{sX salió} corriendo.",
    "Hacía frío, pero ^no se lo {sX dijo} a nadie.",
    "Cuando ^{sX llegó}, ^ya había {sX comido}.",
    "^{sX Dice} que ^no puede {sX venir} mañana.",
    "Si ^{sX aprueba}, ^se va a {sX comprar} una moto.",
    "Aunque es tarde, ^todavía tiene que {sX estudiar}.",
    "El año pasado ^fue {sX elegida} y ahora ^está {sX gobernando}.",
    "^No ha sido {sX invitado} porque ^nunca {sX contesta}.",
    "Este es el libro que ^le {sX regaló} cuando ^{sX cumplió} diez años.",
    "¿^No lo {sX sabe} o ^no quiere {sX decirlo}?",
    '"Llegaremos tarde", {sX avisó}^.',
    '"Ya no queda pan", {sX dijo}^ mirando al suelo.',
    'Tras leer "Niebla", ^{sX dijo} que era triste.',
    'Tras leer "Niebla", ^{sX escribió} una carta.',
    "Sonó el teléfono mientras ^se estaba {sX duchando}.",
    "^Acaba de {sX llegar} y ^ya se {sX quiere} ir.",
    "Ayer, después de cenar, ^me {sX llamó} y ^{sX colgó}.",
    "^Debería haber {sX avisado}, pero ^tampoco {sX escribió}.",
    "En cuanto ^{sX pueda}, ^volverá a {sX intentarlo}.",
    "El tren salió sin que ^lo hubieran {sX visto}.",
    "Cerró la tienda (donde ^{sX trabajaba}) y ^se {sX marchó}.",
    "^Suele {sX correr} por el parque, donde ^{sX saluda} a todos.",
]


@pytest.mark.parametrize("marked", POSITIONS)
def test_position_is_before_the_verb_group(marked):
    check_positions(marked, "es")


@pytest.mark.parametrize(
    ("first", "second", "restored"),
    [
        ("[1 Ana] vino.", "No lo ha {s1 visto}.", "Ana no lo ha visto."),
        ("[1 La niña] vino.", "Luego se {s1 durmió}.", "Luego la niña se durmió."),
        ("Vi a [1 la niña].", "{s1 Dormía}.", "La niña dormía."),
        ("Llegó [1 Ana como jefa].", "{s1 Sonrió}.", "Ana sonrió."),
        ("Vi [1 un perro].", "{s1 Ladraba}.", "El perro ladraba."),
        ("Saludé al [1 cartero].", "{s1 Sonrió}.", "El cartero sonrió."),
        ("Viajé a [1 El Salvador].", "Hoy {s1 crece}.", "Hoy El Salvador crece."),
        ("[1 Ana y Luis] vinieron.", "{s1 Cenaron}.", "Ana y Luis cenaron."),
        ("[1 Los niños] vinieron.", "¡{s1 Están} solos!", "¡Los niños están solos!"),
        ("[1 Carlos] vino.", "{s1 Dijo} poco.", "Carlos dijo poco."),
        ("[1 La mujer [1 que] vive arriba] vino.", "{s1 Cenó}.", "La mujer cenó."),
        ("[1 La casa en la que nací] ardió.", "{s1 Era} vieja.", "La casa era vieja."),
        ("[1 Ana, la médica], vino.", "{s1 Cenó}.", "Ana cenó."),
        ("[1 Ana] vino.", "{s1 Abrió} [1 su] maleta.", "Ana abrió su maleta."),
        ("[1 Isabel] vino.", "Llovía y se {s1 fue}.", "Llovía e Isabel se fue."),
        ("[1 Ana] vino.", "Llovía e {s1 hizo} té.", "Llovía y Ana hizo té."),
        ("[1 Ana] vino.", "La lluvia, {s1 añadió}, no cesa.", "La lluvia, añadió Ana, no cesa."),
        ("[1 Ana] vino.", "«Llueve», {s1 dijo}.", "«Llueve», dijo Ana."),
    ],
)
def test_restored(first, second, restored):
    assert restoration(f"{first}\n{second}", "es").text.split("\n")[1] == restored


@pytest.mark.parametrize(
    "marked",
    [
        "[1 Ana] vino. {s1 Cenaron}.",
        "[1 Los niños] vinieron. {s1 Cenó}.",
        "[1 Ana] vino. {s1 Tengo} hambre.",
        "[1 Ana] vino. Hemos {s1 comido}.",
        "[1 Ana] vino. {s1 Llegaste} tarde.",
        '[1 Ana] vino. "No {s1 sabía} nada".',
        "[1 Ana] vino.\n—No {s1 sabía} nada.",
        "[1 Ana] vino. ¿Qué {s1 trajo}?",
        "[1 Lo que pasó] no importa. {s1 Fue} breve.",
        "[1 Lo] vi ayer. {s1 Dormía}.",
        "[1 Ana] vino. Para {s1 cenar}.",
    ],
)
def test_left_alone(marked):
    assert restoration(marked, "es").text == restoration(marked, None).text
