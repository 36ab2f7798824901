"""What all gateways share."""
