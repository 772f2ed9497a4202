"""The meaning of certificates, and the only source of a verdict."""
