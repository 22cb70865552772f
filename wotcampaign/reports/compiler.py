"""How HTML templates are compiled. Jinja's general ways to call and to escape take a third of a page's time."""

from functools import lru_cache
from typing import Any

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

from wotcampaign.text import visible


class Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import as_html as escape")

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """An `if` with no `else` would make an Undefined, only to print nothing."""
        for child in node.nodes:
            if isinstance(child, nodes.CondExpr) and child.expr2 is None:
                child.expr2 = nodes.Const("")
        super().visit_Output(node, frame)

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """A plain call, since nothing that a template can call asks to be passed its context."""
        self.visit(node.node, frame)
        self.write("(*()")  # the signature begins with a comma
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


def as_html(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return _text(value)
    return value if kind is Markup else str(value) if kind is int or kind is float else escape(value)


@lru_cache(maxsize=4096)
def _text(text: str) -> Markup:
    return escape(visible(text))
