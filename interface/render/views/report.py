"""A report, which is one page of HTML."""

from collections.abc import Iterable

from amplia.api.verdicts.report import ReportPage
from amplia.render.report.page import page_html
from amplia.render.views import Section, View
from amplia.render.views.answers import AnswersView


class ReportView(View[ReportPage]):
    def sections(self) -> Iterable[Section]:
        return AnswersView(self.result.answers).sections()

    def page(self) -> str:
        return page_html(self.result)
