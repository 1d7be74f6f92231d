"""What a command returns or raises."""

import html
from collections.abc import Callable, Mapping
from typing import Any


class Result(dict[str, Any]):
    """A command's JSON. `status` is its exit status, and `messages` are its notes and warnings."""

    def __init__(self, keys: Mapping[str, Any], status: int, messages: str, page: Callable[[], str | None]) -> None:
        super().__init__(keys)
        self.status = status
        self.messages = messages
        self._page = page

    def __bool__(self) -> bool:
        """Whether the command exited 0: the model passes, the models are the same, or the file is checked."""
        return self.status == 0

    def html(self) -> str | None:
        """The report as a page. None for `info`, and for a `check` whose model has changed since."""
        return self._page()

    def _repr_html_(self) -> str | None:
        page = self.html()
        if page is None:
            return None
        # The frame keeps the styles apart. Without the base, a link within the page would lead to the notebook.
        source = html.escape('<base href="about:srcdoc">' + page)
        style = "width:100%;height:40em;border:0;resize:vertical"
        return f'<iframe title="Opscope" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'


class Error(Exception):
    """Bad input or usage. The message names the cause."""


class Refused(Error):
    """No file was written, or one that leaves work to do. `result` says which, and why."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.messages


class NotCheckedWarning(UserWarning):
    """The models could not be run, so nothing is known about their numbers."""
