"""The bindings of a tracked manuscript, anchored in `numbers.yaml` by the words or headings around each number."""

from findings.manuscript.anchored.anchorage import Anchorage
from findings.manuscript.anchored.extending import extended
from findings.manuscript.anchored.placing import Placement, place

__all__ = ["Anchorage", "Placement", "extended", "place"]
