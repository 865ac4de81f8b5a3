import re
from typing import Any

from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView


def add_summaries(result: dict[str, Any], **_: object) -> dict[str, Any]:
    """A view's docstring gives its first sentence as the summary, and the rest as description."""
    for operations in result["paths"].values():
        for operation in operations.values():
            first, *rest = re.split(r"(?<=\.)\s+", operation.pop("description", ""), maxsplit=1)
            # A summary is plain text, not Markdown.
            operation["summary"] = " ".join(first.replace("`", "").removesuffix(".").split())
            if rest:
                operation["description"] = rest[0]
    return result


urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="api_docs.html"),
        name="api-docs",
    ),
]
