"""One page that runs the algorithm in any browser, so that a whole room can be the labs."""
