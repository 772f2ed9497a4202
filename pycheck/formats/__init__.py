"""Models from other tools. Each reader lists transitions in a `Table`, and `assembly` checks it."""
