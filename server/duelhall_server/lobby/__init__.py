"""How players ask for a match: challenges, invitations, the queue and the sandbox."""
