//! The uttt game server.
