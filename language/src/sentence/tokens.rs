//! Splits a sentence into words and quoted text.

#[derive(Clone, Debug, PartialEq)]
pub enum SentenceToken {
    /// An unquoted word, in lower case and without a trailing comma or full stop.
    Word(String),
    Quoted(String),
}

impl SentenceToken {
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Quoted(_) => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum QuoteError {
    Unclosed,
    Stray,
}

/// Whether the text ends inside quotes.
pub fn has_open_quote(text: &str) -> bool {
    split(text) == Err(QuoteError::Unclosed)
}

/// Puts text in double quotes, escaped so that a sentence reads it back unchanged.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Returns the quoted texts of a sentence, along with its unquoted placeholders and addresses.
pub fn quoted_parts(sentence: &str) -> Vec<String> {
    let quoted = |token| match token {
        SentenceToken::Quoted(text) => Some(text),
        SentenceToken::Word(_) => None,
    };
    split(sentence).unwrap_or_default().into_iter().filter_map(quoted).collect()
}

pub fn split(sentence: &str) -> Result<Vec<SentenceToken>, QuoteError> {
    let chars: Vec<char> = sentence.chars().collect();
    let mut tokens = Vec::new();
    let mut rest = chars.as_slice();
    while let Some(&first) = rest.first() {
        let length = if first.is_whitespace() || first == '\u{200b}' {
            1
        } else if "\"'“”„‘’«「".contains(first) {
            let end = closing(rest).ok_or(QuoteError::Unclosed)?;
            if rest.get(end + 1).is_some_and(|&next| !ends_word(next)) {
                return Err(QuoteError::Stray);
            }
            let text = unescape(&rest[1..end]);
            tokens.push(SentenceToken::Quoted(if first == '«' { text.trim().to_owned() } else { text }));
            end + 1
        } else if let Some(end) =
            rest.starts_with(&['{', '{']).then(|| rest.windows(2).position(|pair| pair == ['}', '}'])).flatten()
        {
            tokens.push(SentenceToken::Quoted(rest[..end + 2].iter().collect()));
            end + 2
        } else {
            let word: String = rest.iter().take_while(|c| !c.is_whitespace()).collect();
            if word.contains(['"', '“', '”']) {
                return Err(QuoteError::Stray);
            }
            let bare = word.trim_end_matches(['.', ',', '!', '。']).replace('’', "'");
            if bare.starts_with('/') || bare.starts_with("http://") || bare.starts_with("https://") {
                tokens.push(SentenceToken::Quoted(bare));
            } else if !bare.is_empty() {
                tokens.push(SentenceToken::Word(bare.to_lowercase()));
            }
            word.chars().count()
        };
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || ".,!。".contains(c)
}

/// Returns the index of the quote that closes the one at the start of `text`.
fn closing(text: &[char]) -> Option<usize> {
    let mut marks = Vec::new();
    let mut at = 1;
    while let Some(&c) = text.get(at) {
        if c != '\\' {
            marks.push((at, c));
        }
        at += if c == '\\' { 2 } else { 1 };
    }
    let first_of = |closers: &str| marks.iter().find(|(_, c)| closers.contains(*c)).map(|(at, _)| *at);
    match text[0] {
        // Curly quotes inside straight ones are text, as in a message copied from the page.
        '"' => first_of("\"").or_else(|| first_of("”")),
        '“' | '”' => {
            let mut depth = 0;
            let balanced = marks.iter().find(|(_, c)| {
                depth += i32::from(*c == '“') - i32::from(*c == '”');
                depth < 0
            });
            balanced.map(|(at, _)| *at).or_else(|| first_of("\""))
        }
        '„' => first_of("“”"),
        '«' => first_of("»"),
        '「' => first_of("」"),
        // An apostrophe inside a word does not close single quotes.
        _ => {
            let closes =
                |(at, c): &&(usize, char)| "'’".contains(*c) && text.get(at + 1).is_none_or(|&next| ends_word(next));
            marks.iter().find(closes).map(|(at, _)| *at)
        }
    }
}

fn unescape(text: &[char]) -> String {
    let mut plain = String::new();
    let mut chars = text.iter().peekable();
    while let Some(&c) = chars.next() {
        let escaped = chars.next_if(|next| c == '\\' && "\"'“”‘’\\".contains(**next));
        plain.push(escaped.copied().unwrap_or(c));
    }
    plain
}
