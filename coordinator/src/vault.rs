//! Encryption at rest: AES-256-GCM, with each text bound to the place that it is stored in.

use crate::error::{Error, Result};
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use aws_lc_rs::digest::{SHA256, digest};
use data_encoding::HEXLOWER;
use reprise_language::secret::Secret;

/// The format's version, which is the last byte of everything that is encrypted.
const FORMAT: u8 = 1;

pub struct Vault(RandomizedNonceKey);

impl Vault {
    pub fn new(key: &Secret) -> Self {
        let key = digest(&SHA256, key.expose().trim().as_bytes());
        Self(RandomizedNonceKey::new(&AES_256_GCM, key.as_ref()).expect("a digest is as long as a key"))
    }

    /// Encrypts the bytes so that they can be decrypted only with the same `place`.
    pub fn seal(&self, place: &str, mut bytes: Vec<u8>) -> Vec<u8> {
        let nonce = self.0.seal_in_place_append_tag(Aad::from(place), &mut bytes).expect("it is far under 64 GB");
        bytes.extend(nonce.as_ref().iter().chain(&[FORMAT]));
        bytes
    }

    /// Decrypts what `seal` encrypted with the same key and `place`.
    pub fn open(&self, place: &str, mut sealed: Vec<u8>) -> Result<Vec<u8>> {
        let length = sealed.pop_if(|format| *format == FORMAT).and_then(|_| {
            let (text, nonce) = sealed.split_last_chunk_mut::<NONCE_LEN>()?;
            Some(self.0.open_in_place(Nonce::from(&*nonce), Aad::from(place), text).ok()?.len())
        });
        sealed.truncate(length.ok_or_else(|| Error::Unreadable("what another secret key has encrypted".to_owned()))?);
        Ok(sealed)
    }
}

/// Returns a secret of 256 random bits, in hexadecimal.
pub fn random_secret() -> Secret {
    let mut bytes = [0; 32];
    aws_lc_rs::rand::fill(&mut bytes).expect("the system gives random bytes");
    Secret::new(HEXLOWER.encode(&bytes))
}

/// Derives a key from a text that a person may have chosen, using PBKDF2 so that guessing the text is slow.
pub fn stretch(text: &Secret, salt: &str) -> Secret {
    use aws_lc_rs::pbkdf2::{PBKDF2_HMAC_SHA256, derive};
    let rounds = std::num::NonZeroU32::MIN.saturating_add(199_999);
    let mut key = [0; 32];
    derive(PBKDF2_HMAC_SHA256, rounds, salt.as_bytes(), text.expose().trim().as_bytes(), &mut key);
    Secret::new(HEXLOWER.encode(&key))
}

pub fn hash(bytes: &[u8]) -> String {
    HEXLOWER.encode(digest(&SHA256, bytes).as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_opens_it_and_only_in_its_place() {
        let vault = Vault::new(&Secret::new("one"));
        let sealed = vault.seal("shop/PASSWORD", b"plum-kettle".to_vec());
        assert_eq!(vault.open("shop/PASSWORD", sealed.clone()).unwrap(), b"plum-kettle");
        assert!(!sealed.windows(4).any(|part| part == b"plum"));
        assert!(vault.open("blog/PASSWORD", sealed.clone()).is_err());
        assert!(Vault::new(&Secret::new("two")).open("shop/PASSWORD", sealed).is_err());
        assert!(vault.open("shop/PASSWORD", vec![FORMAT]).is_err());
    }
}
