//! Every tunable parameter of the search.

/// A parameter that is a linear function: of the net's uncertainty about a move, unless it says otherwise.
pub(super) struct Linear {
    base: f32,
    slope: f32,
}

impl Linear {
    #[inline]
    pub(super) fn at(&self, x: f32) -> f32 {
        self.base + self.slope * x
    }
}

pub(super) struct Params {
    /// The exploration constant at a node's first visit.
    pub(super) cpuct_base: f32,
    /// How much that constant grows each time the node's visits double.
    pub(super) cpuct_per_doubling: f32,
    /// The doublings after which it grows faster: a long search can afford to doubt its first choice.
    pub(super) cpuct_early_doublings: u32,
    /// How much more it grows with each later one.
    pub(super) cpuct_per_late_doubling: f32,
    /// It loses this share, times the square of the node's value. Near a win or a loss, the moves' values lie closer together.
    pub(super) cpuct_value_damping: f32,
    /// A move whose value is this far below the best gets a quarter of the best move's prior.
    pub(super) prior_temperature: Linear,
    /// What each prior is then multiplied by, so that sharp positions get more search than quiet ones.
    pub(super) prior_scale: Linear,
    /// A prior is divided by its move's visits plus this.
    pub(super) visit_offset: f32,
    /// When a leaf is expanded, its moves' values all move this share of the way from the best of them to the leaf's
    /// own value. Two guesses are better than one.
    pub(super) leaf_weight: f32,
    /// They also fall by this share of the best move's uncertainty, since the highest of several guesses is too high.
    pub(super) best_move_discount: f32,
    /// A node's value is the visit-weighted mean of its children's, moved this share of the way to the best.
    pub(super) minimax_weight: f32,
    /// In that mean, the best child counts as if it had this many more visits.
    pub(super) best_child_bonus_visits: f32,
    /// How much of the corrections is added to the net's value of a move.
    pub(super) correction_weight: f32,
    /// A correction takes a change divided by this, a function of how many moves it has learnt from.
    pub(super) correction_inertia: Linear,
    /// A move's later visits than these teach the corrections too little to be worth the time.
    pub(super) visits_learnt_from: u32,
    /// Moves are finally ranked by their value less this, divided by the square root of their visits.
    pub(super) lcb_margin: f32,
    /// On one thread, a node with at least this many visits is in the shared top of the tree.
    pub(super) min_shared_visits: u32,
    /// On more, the top ends at even shares of the root's visits, this many for each thread. Larger subtrees mean
    /// less waiting for the lock, and fewer nodes passed from one core's cache to another's.
    pub(super) subtrees_per_thread: u32,
    /// The most that such a share counts for.
    pub(super) max_shared_visits: u32,
    /// A node gets a batch of one iteration, plus this many for each visit that it has had.
    pub(super) batch_per_visit: f32,
    /// A batch ends once the node's value has fallen this far.
    pub(super) batch_ending_fall: f32,
    /// How far below the last root the next is looked for. A forced move in between is played with no search.
    pub(super) reuse_plies: u32,
    /// A subtree with fewer visits is not reused, since it is as quick to search again as to copy.
    pub(super) min_visits_reused: u32,
}

pub(super) const PARAMS: Params = Params {
    cpuct_base: 0.61,
    cpuct_per_doubling: 0.157,
    cpuct_early_doublings: 7,
    cpuct_per_late_doubling: 0.26,
    cpuct_value_damping: 0.67,
    prior_temperature: Linear { base: 0.022, slope: 0.74 },
    prior_scale: Linear { base: 0.24, slope: 2.3 },
    visit_offset: 1.5,
    leaf_weight: 0.43,
    best_move_discount: 0.054,
    minimax_weight: 0.42,
    best_child_bonus_visits: 3.1,
    correction_weight: 0.92,
    correction_inertia: Linear { base: 4.0, slope: 1.2 },
    visits_learnt_from: 8,
    lcb_margin: 1.5,
    min_shared_visits: 200,
    subtrees_per_thread: 5,
    max_shared_visits: 2000,
    batch_per_visit: 0.85,
    batch_ending_fall: 0.15,
    reuse_plies: 4,
    min_visits_reused: 2,
};
