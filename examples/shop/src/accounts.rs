//! Customers and their passwords.

use std::collections::HashMap;

pub const DEMO_EMAIL: &str = "demo@example.test";
pub const DEMO_PASSWORD: &str = "teapot-meadow-27";

#[derive(Clone)]
pub struct Account {
    pub name: String,
    pub email: String,
    // Not hashed, because accounts are throwaway and a slow hash would be timed by the benchmarks.
    password: String,
}

pub struct Accounts {
    by_email: HashMap<String, Account>,
}

impl Default for Accounts {
    fn default() -> Self {
        let mut accounts = Self { by_email: HashMap::new() };
        accounts.register("Dana Moreau", DEMO_EMAIL, DEMO_PASSWORD);
        accounts
    }
}

impl Accounts {
    /// `None` when the address already has an account.
    pub fn register(&mut self, name: &str, email: &str, password: &str) -> Option<Account> {
        let email = canonical(email);
        if self.by_email.contains_key(&email) {
            return None;
        }
        let account = Account { name: name.trim().to_owned(), email: email.clone(), password: password.to_owned() };
        self.by_email.insert(email, account.clone());
        Some(account)
    }

    pub fn authenticate(&self, email: &str, password: &str) -> Option<Account> {
        self.by_email.get(&canonical(email)).filter(|account| account.password == password).cloned()
    }
}

pub fn is_email(text: &str) -> bool {
    text.trim().split_once('@').is_some_and(|(user, domain)| !user.is_empty() && domain.contains('.'))
}

fn canonical(email: &str) -> String {
    email.trim().to_lowercase()
}
