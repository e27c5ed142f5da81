"""Zero anaphora resolution for Korean, Arabic, Japanese and Spanish.

Importing the package registers the models with the Auto classes, and the `zero-anaphora` pipeline.
"""

from .loading import load
from .model.configuration import ZarAntecedentConfig, ZarJointConfig
from .model.errors import InputError, LanguageWarning, ModelError, ZarError
from .model.modeling import ZarForJointCoreference
from .model.pipeline import ZeroAnaphoraPipeline
from .model.search import ZarForAntecedentSearch
from .rendering import to_html

__all__ = [
    "InputError",
    "LanguageWarning",
    "ModelError",
    "ZarAntecedentConfig",
    "ZarError",
    "ZarForAntecedentSearch",
    "ZarForJointCoreference",
    "ZarJointConfig",
    "ZeroAnaphoraPipeline",
    "load",
    "to_html",
]
