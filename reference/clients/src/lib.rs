//! Clients for OpenAI-compatible models and MCP tool servers.
