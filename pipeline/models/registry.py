"""Every model, by name. A line here gives a model its asset, settings and back-test."""

from pipeline.models.rolling import Rolling
from pipeline.section import Section


class Models(Section):
    rolling: Rolling = Rolling()
