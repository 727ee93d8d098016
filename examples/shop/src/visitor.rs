//! Who is asking, worked out from the request's cookies.

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::accounts::Account;
use crate::cart::Cart;
use crate::store::{Owner, Session, Shop};

const SESSION_COOKIE: &str = "shop_session";
const OFFER_COOKIE: &str = "offer_dismissed";

#[derive(Clone)]
pub struct Visitor {
    pub session: Session,
    pub account: Option<Account>,
    pub owner: Owner,
    /// As it was when the request arrived.
    pub cart: Cart,
    pub sees_offer: bool,
}

/// Middleware that gives each request a [`Visitor`], and each new browser a session.
pub async fn identify(State(shop): State<Shop>, mut request: Request, next: Next) -> Response {
    let known = cookie(request.headers(), SESSION_COOKIE).map(|value| Session(value.to_owned()));
    let session = known.clone().unwrap_or_else(Session::random);
    let visitor = look_up(&shop, session.clone(), request.headers());
    request.extensions_mut().insert(visitor);

    let mut response = next.run(request).await;
    // Every page shows the cart's count, which a cached copy would get wrong.
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if known.is_some() || response.headers().contains_key(SET_COOKIE) {
        return response;
    }
    with_session(&session, response)
}

pub fn with_session(session: &Session, response: impl IntoResponse) -> Response {
    let cookie = format!("{SESSION_COOKIE}={}; Path=/; HttpOnly; SameSite=Lax", session.0);
    ([(SET_COOKIE, cookie)], response).into_response()
}

fn look_up(shop: &Shop, session: Session, headers: &HeaderMap) -> Visitor {
    let store = shop.store();
    let account = store.account(&session);
    let owner = match &account {
        Some(account) => Owner::Account { email: account.email.clone() },
        None => Owner::Guest(session.clone()),
    };
    let cart = store.cart(&owner);
    let sees_offer = account.is_none() && cookie(headers, OFFER_COOKIE).is_none();
    Visitor { session, account, owner, cart, sees_offer }
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers
        .get_all(COOKIE)
        .into_iter()
        .filter_map(|header| header.to_str().ok())
        .flat_map(|header| header.split(';'))
        .filter_map(|pair| pair.trim().split_once('='))
        .find_map(|(key, value)| (key == name).then_some(value))
}
