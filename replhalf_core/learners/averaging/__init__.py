"""The paper's main learner, and its planner: from (d, τ, ε, ρ) to B, m, k and the rounding."""
