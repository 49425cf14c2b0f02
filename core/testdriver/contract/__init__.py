"""A portable HTTP and JSON interface, so that an app in any language can be the subject."""

from testdriver.contract.world import ContractWorld, operation

__all__ = ["ContractWorld", "operation"]
