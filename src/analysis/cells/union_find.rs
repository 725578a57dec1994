//! Sorts numbered things into connected groups (union-find).

pub(in crate::analysis) struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Each of `0..count` in a set of its own.
    pub(in crate::analysis) fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The least member of the set, which stands for it.
    pub(in crate::analysis) fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            if parent == member {
                return member;
            }
            self.parents[member as usize] = self.parents[parent as usize];
            member = parent;
        }
    }

    /// Joins two sets, and tells whether they were apart.
    pub(in crate::analysis) fn join(&mut self, one: u32, other: u32) -> bool {
        let (one, other) = (self.find(one), self.find(other));
        self.parents[one.max(other) as usize] = one.min(other);
        one != other
    }

    /// Sorts items, each given with its member, into one list for each set. Order is kept.
    pub(in crate::analysis) fn gather<T>(
        &mut self,
        items: impl IntoIterator<Item = (u32, T)>,
    ) -> Vec<Vec<T>> {
        let mut places = vec![None; self.parents.len()];
        let mut groups: Vec<Vec<T>> = Vec::new();
        for (member, item) in items {
            let place = places[self.find(member) as usize].get_or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() as u32 - 1
            });
            groups[*place as usize].push(item);
        }
        groups
    }
}
