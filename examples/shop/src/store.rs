//! All that the shop remembers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::accounts::{Account, Accounts};
use crate::cart::Cart;
use crate::orders::{Delivery, Order};

const FIRST_ORDER_NUMBER: usize = 1001;

#[derive(Clone, Default)]
pub struct Shop(Arc<Mutex<Store>>);

impl Shop {
    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Store {
    pub accounts: Accounts,
    signed_in: HashMap<Session, Account>,
    carts: HashMap<Owner, Cart>,
    orders: HashMap<Owner, Vec<Order>>,
    orders_placed: usize,
}

/// The value of a browser's session cookie.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Session(pub String);

impl Session {
    pub fn random() -> Self {
        Self(format!("{:032x}", fastrand::u128(..)))
    }
}

/// Whose cart or order it is. All the sessions of an account share one cart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner {
    Guest(Session),
    Account { email: String },
}

impl Store {
    pub fn account(&self, session: &Session) -> Option<Account> {
        self.signed_in.get(session).cloned()
    }

    /// Replaces `previous` with a new session, and moves what it collected as a guest to the account's cart.
    pub fn sign_in(&mut self, previous: &Session, account: Account) -> Session {
        self.sign_out(previous);
        let collected = self.take_cart(&Owner::Guest(previous.clone()));
        let cart = self.cart_mut(Owner::Account { email: account.email.clone() });
        for line in collected.lines {
            cart.add(line);
        }
        let session = Session::random();
        self.signed_in.insert(session.clone(), account);
        session
    }

    pub fn sign_out(&mut self, session: &Session) {
        self.signed_in.remove(session);
    }

    pub fn cart(&self, owner: &Owner) -> Cart {
        self.carts.get(owner).cloned().unwrap_or_default()
    }

    pub fn cart_mut(&mut self, owner: Owner) -> &mut Cart {
        self.carts.entry(owner).or_default()
    }

    pub fn take_cart(&mut self, owner: &Owner) -> Cart {
        self.carts.remove(owner).unwrap_or_default()
    }

    /// Turns the owner's cart into an order and gives its number, or `None` for an empty cart.
    pub fn place_order(&mut self, owner: Owner, delivery: Delivery) -> Option<usize> {
        let cart = self.take_cart(&owner);
        if cart.is_empty() {
            return None;
        }
        let number = FIRST_ORDER_NUMBER + self.orders_placed;
        self.orders_placed += 1;
        self.orders.entry(owner).or_default().push(Order { number, cart, delivery });
        Some(number)
    }

    /// Newest first.
    pub fn orders(&self, owner: &Owner) -> Vec<Order> {
        self.orders.get(owner).into_iter().flatten().rev().cloned().collect()
    }
}
