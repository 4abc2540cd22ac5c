"""Each gate finds the revisions, the policy and the reviews, and then calls `judge`."""
