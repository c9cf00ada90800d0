"""The Jinja environment that every generated file goes through."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_ENVIRONMENT = Environment(
    loader=PackageLoader("firebayes.codegen"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


def render(name: str, /, **values: object) -> str:
    """The text of the file `name`, from templates/`name`.j2."""
    return _ENVIRONMENT.get_template(f"{name}.j2").render(values)
