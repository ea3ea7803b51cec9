"""The searches that the clustering methods share: neighbours, boxes and spanning trees."""
