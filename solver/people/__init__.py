"""Repeated play, division, auctions, voting, bargaining and evolution."""
