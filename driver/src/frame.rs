//! Where in a browser a document is.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub tab: String,
    /// A tab's top frame has the tab's id.
    pub id: String,
}

impl Frame {
    pub fn top(tab: &str) -> Self {
        Self { tab: tab.to_owned(), id: tab.to_owned() }
    }

    /// What stands for a worker's frame. `tab` is empty for a worker that tabs share.
    pub fn of_worker(tab: &str) -> Self {
        Self { tab: tab.to_owned(), id: "worker".to_owned() }
    }

    /// Whether `other` is known to go when this frame's document does.
    pub fn takes_along(&self, other: &Self) -> bool {
        self == other || (self.is_top() && self.tab == other.tab)
    }

    pub fn is_top(&self) -> bool {
        self.tab == self.id
    }
}
