"""How an action is done. Nothing here sees a claim, an effect, a snapshot or another actor."""
