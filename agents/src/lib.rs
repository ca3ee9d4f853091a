//! Write a bot for the uttt game server.
