//! Who is let in: the token, and the `Host` and `Origin` that keep other web sites out.

use std::{borrow::Cow, fmt, net::IpAddr};

use axum::http::Uri;
use protocol::{ErrorCode, Hello, LeagueName, Name, Refusal, RoomName, Version};
use store::league::{KeyHash, has_key, mask_keys};
use subtle::ConstantTimeEq;

/// Who is let in.
#[derive(Clone, Default, clap::Args)]
pub struct Access {
    /// A secret needed to sit or seat a bot, and to analyse without a league key. Watching needs none, but for private leagues
    #[arg(long, env = "UTTT_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    pub token: Option<String>,
    /// Let pages from this origin connect: a scheme and a host, or * for any. Repeatable
    #[arg(long = "allow-origin", env = "UTTT_ALLOW_ORIGIN", value_name = "ORIGIN")]
    #[arg(value_delimiter = ',', value_parser = site)]
    pub origins: Vec<String>,
    /// Answer only to this host name, besides loopback's; * is any. Repeatable
    #[arg(long = "allow-host", env = "UTTT_ALLOW_HOST", value_name = "HOST")]
    #[arg(value_delimiter = ',', value_parser = site)]
    pub hosts: Vec<String>,
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access")
            .field("origins", &self.origins)
            .field("hosts", &self.hosts)
            .finish_non_exhaustive()
    }
}

/// What sent a request, going by its `Origin`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Caller {
    /// A program, or a page of this server or of an allowed site.
    Trusted,
    /// A page opened from a file, which any site can also pass itself off as.
    File,
}

/// What a client's token and origin allow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rights {
    All,
    /// The server has a token and the client gave none. It may still take a seat that is kept for it.
    NoToken,
    /// A page opened from a file.
    WatchOnly,
}

impl Rights {
    pub fn check(self) -> Result<(), Refusal> {
        let why = match self {
            Self::All => return Ok(()),
            Self::NoToken => "This server needs its token for that: add token=… to the URL or the hello.",
            Self::WatchOnly => {
                "A page opened from a file may only watch. Open the page that the server serves."
            }
        };
        Err(Refusal::new(ErrorCode::Unauthorized, why))
    }
}

/// What a reader has shown in order to see private leagues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pass {
    /// Whether it sees every league.
    pub is_staff: bool,
    /// It sees the league that this key belongs to, for as long as it does.
    pub key: Option<KeyHash>,
}

impl Pass {
    /// What to tell a reader whose pass does not do.
    pub fn refusal() -> Refusal {
        let why = "This league is private. Give a member's key or the server's token.";
        Refusal::new(ErrorCode::Unauthorized, why)
    }
}

/// Whether every listener of the server is on loopback. It is an extension of each request.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OnlyOnLoopback(pub bool);

/// Refuses a query in which `token=` has run into another option, where it would be shown as that one's value.
pub(crate) fn check_query(query: &str) -> Result<(), Refusal> {
    let is_run_together = |(key, value): (Cow<'_, str>, Cow<'_, str>)| {
        key != "token" && format!("{key}={value}").to_lowercase().contains("token=")
    };
    if form_urlencoded::parse(query.as_bytes()).any(is_run_together) {
        let why =
            "The URL's token is misplaced. Write one ? and then & between options, as in /?room=lab&token=…";
        return Err(Refusal::new(ErrorCode::BadHello, why));
    }
    Ok(())
}

/// Refuses a hello that has a league's key where it would be shown.
pub(crate) fn check_hello(hello: Hello) -> Result<Hello, Refusal> {
    let shown = [
        ("name", hello.name.as_ref().map(Name::as_str)),
        ("opponent_name", hello.opponent_name.as_ref().map(Name::as_str)),
        ("room", hello.room.as_ref().map(RoomName::as_str)),
        ("league", hello.league.as_ref().map(LeagueName::as_str)),
        ("version", hello.version.as_ref().map(Version::as_str)),
    ];
    let misplaced = shown.into_iter().find(|(_, text)| text.is_some_and(has_key)).map(|(option, _)| option);
    match misplaced {
        Some(option) => {
            let why = format!("{option} has a key in it. Give that as key, as in /?key=…&version=2");
            Err(Refusal::new(ErrorCode::BadHello, why))
        }
        None => Ok(hello),
    }
}

/// A token as it is compared. A `+` that is pasted into a URL arrives as a space.
fn canonical(token: &str) -> String {
    token.replace('+', " ")
}

pub(crate) fn same_secret(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}

/// Checks a value of `--allow-host` or `--allow-origin`.
fn site(text: &str) -> Result<String, String> {
    let site = text.trim().trim_end_matches('/').to_lowercase();
    let readable = matches!(site.as_str(), "" | "*") || host_name(&site).is_some();
    readable.then_some(site).ok_or_else(|| "write a host name or an origin, as in https://example.org".into())
}

/// The host in an origin or a `Host` header, without its port or an IPv6 address's brackets.
fn host_name(text: &str) -> Option<String> {
    if let Ok(address) = text.parse::<IpAddr>() {
        return Some(address.to_string());
    }
    Some(text.parse::<Uri>().ok()?.host()?.trim_matches(['[', ']']).trim_end_matches('.').to_lowercase())
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

impl Access {
    /// Whether to answer a request for `host`. A site that points its own name at this machine gets none.
    /// With no `hosts`, a server that listens beyond loopback answers to any.
    pub(crate) fn answers_to(&self, host: &str, only_on_loopback: bool) -> bool {
        let Some(host) = host_name(host) else { return false };
        let matches = |allowed: &String| {
            let is_any = |name: &str| name.parse().is_ok_and(|address: IpAddr| address.is_unspecified());
            allowed == "*" || host_name(allowed).is_some_and(|name| name == host || is_any(&name))
        };
        is_loopback(&host) || self.hosts.iter().any(matches) || self.hosts.is_empty() && !only_on_loopback
    }

    /// What a page from `origin` is to a server that it reached as `host`; `None` if it is to be refused.
    pub(crate) fn caller(&self, origin: &str, host: &str) -> Option<Caller> {
        let from = host_name(origin);
        let to = host_name(host);
        let is_own = from
            .as_deref()
            .zip(to.as_deref())
            .is_some_and(|(a, b)| a == b || is_loopback(a) && is_loopback(b));
        let matches = |allowed: &String| {
            let is_bare_name = !allowed.contains('/') && from.is_some() && host_name(allowed) == from;
            allowed == "*" || allowed.eq_ignore_ascii_case(origin) || is_bare_name
        };
        if self.origins.iter().any(matches) {
            Some(Caller::Trusted)
        } else if origin == "null" || origin.starts_with("file:") {
            Some(Caller::File)
        } else {
            is_own.then_some(Caller::Trusted)
        }
    }

    /// Whether `text` has the token in it.
    pub(crate) fn is_exposed_by(&self, text: &str) -> bool {
        self.token.as_deref().is_some_and(|token| canonical(text).contains(&canonical(token)))
    }

    /// A refusal's message for the log, with no league's key. Where there is a token, what it quotes of the
    /// client's text is left out: after a slip of typing, any part of that may be a part of the token.
    pub(crate) fn redact(&self, message: &str) -> String {
        let message = mask_keys(message);
        match message.split_once('"').filter(|_| self.token.is_some()) {
            Some((before, rest)) => {
                format!("{before}\"…\"{}", rest.rsplit_once('"').map_or("", |(_, after)| after))
            }
            None => message,
        }
    }

    /// The pass of a caller that gave this `token` and this `key`. Where only this machine can reach a server that has
    /// no token, whoever does is taken to be its operator.
    pub(crate) fn pass(
        &self,
        caller: Caller,
        listening: OnlyOnLoopback,
        token: Option<&str>,
        key: Option<&str>,
    ) -> Pass {
        let is_staff = match self.token {
            Some(_) => token.is_some() && self.rights(caller, token).is_ok(),
            None => listening.0 && self.hosts.is_empty() && caller == Caller::Trusted,
        };
        Pass { is_staff, key: key.map(KeyHash::of) }
    }

    /// What a caller that gave `token` may do. A wrong token is refused even where none is needed to watch.
    pub(crate) fn rights(&self, caller: Caller, token: Option<&str>) -> Result<Rights, Refusal> {
        match (&self.token, token) {
            (Some(ours), Some(theirs)) if !same_secret(&canonical(ours), &canonical(theirs)) => {
                Err(Refusal::new(ErrorCode::Unauthorized, "That is not this server's token."))
            }
            _ if caller == Caller::File => Ok(Rights::WatchOnly),
            (Some(_), None) => Ok(Rights::NoToken),
            _ => Ok(Rights::All),
        }
    }
}
