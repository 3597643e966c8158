"""Which tools, in which order? Each strategy is a policy over the one loop and ledger."""
