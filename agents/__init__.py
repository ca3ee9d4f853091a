"""Agents for the uttt game server."""
