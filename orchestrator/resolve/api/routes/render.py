"""The routes under `/v1/render`. They return data and never HTML, so that no page has to parse any."""

from urllib.parse import unquote

from fastapi import APIRouter
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pydantic import BaseModel, Field

from resolve.api.access import Reader
from resolve.api.highlighting import FileDiff, Span, highlight, highlight_diff

_MAX_DEPTH = 40  # The parser lets emphasis nest without limit.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


class RenderRequest(BaseModel):
    text: str = Field(max_length=4 << 20)
    path: str = Field("", max_length=4096, description="For code: the file name, which determines the language.")


class Element(BaseModel):
    """An HTML element, as data.

    A link that is not to the web has `data-href`, and leads nowhere unless the page gives it a meaning.
    """

    tag: str
    attributes: dict[str, str] = {}
    children: list["Element | str"] = []


class RenderedCode(BaseModel):
    lines: list[list[Span]]


class RenderedDiff(BaseModel):
    files: list[FileDiff]


def rendering_routes() -> APIRouter:
    router = APIRouter()

    @router.post("/markdown")
    def render_markdown(_caller: Reader, source: RenderRequest) -> Element:
        """Renders Markdown. HTML in it stays text, and an image becomes its description."""
        return parse_markdown(source.text)

    @router.post("/code")
    def render_code(_caller: Reader, source: RenderRequest) -> RenderedCode:
        """Highlights source code."""
        return RenderedCode(lines=highlight(source.text.removesuffix("\n").split("\n"), source.path))

    @router.post("/diff")
    def render_diff(_caller: Reader, source: RenderRequest) -> RenderedDiff:
        """Highlights a diff."""
        return RenderedDiff(files=highlight_diff(source.text))

    return router


def parse_markdown(text: str) -> Element:
    """Returns the text as a tree of elements. Text that nests too deeply is shown as it is."""
    try:
        return Element(tag="div", children=_convert_children(SyntaxTreeNode(_MARKDOWN.parse(text)), 0))
    except RecursionError:
        return Element(tag="div", children=[Element(tag="pre", children=[text])])


def _convert_children(node: SyntaxTreeNode, depth: int) -> list[Element | str]:
    if depth > _MAX_DEPTH:
        raise RecursionError
    return [element for child in node.children for element in _convert(child, depth + 1)]


def _convert(node: SyntaxTreeNode, depth: int) -> list[Element | str]:
    match node.type:
        case "text":
            return [node.content]
        case "softbreak":
            return ["\n"]
        case "code_inline":
            return [Element(tag="code", children=[node.content])]
        case "fence" | "code_block":
            return [Element(tag="pre", children=_highlight_code(node.content, node.info.strip().partition(" ")[0]))]
        case "link":
            href = str(node.attrs["href"])
            is_web = href.lower().startswith(("http://", "https://", "mailto:"))
            link = {"href": href, "rel": "noopener noreferrer", "target": "_blank", "title": href}
            attributes = link if is_web else {"data-href": unquote(href)}
            return [Element(tag="a", attributes=attributes, children=_convert_children(node, depth))]
    if node.type in ("inline", "image") or node.hidden:
        return _convert_children(node, depth)
    start = {"start": str(node.attrs["start"])} if "start" in node.attrs else {}
    return [Element(tag=node.tag, attributes=start, children=_convert_children(node, depth))]


def _highlight_code(text: str, language: str) -> list[Element | str]:
    return [
        Element(tag="span", attributes={"class": f"tok-{kind}"}, children=[part]) if kind else part
        for line in highlight(text.removesuffix("\n").split("\n"), language=language)
        for kind, part in (*line, ("", "\n"))
    ]
