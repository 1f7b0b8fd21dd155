//! `four guests`: the owner's say over a host that is running.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use four_protocol::{Fingerprint, GuestList, Name, OwnerAction};
use four_server::{Key, Part};

#[derive(Args)]
pub struct GuestsArgs {
    #[command(subcommand)]
    action: Option<GuestsCommand>,
}

#[derive(Subcommand)]
enum GuestsCommand {
    /// Send someone away and void their devices. A private host gets a new code
    Remove {
        /// A number from the list; or a name, for everyone who has it, here or not
        #[arg(value_name = "NUMBER|NAME")]
        who: Name,
        /// Read it as a name, although it is a number
        #[arg(long)]
        name: bool,
    },
    /// Let in only those who give the code or have played here
    Private,
    /// Let in anyone on the network
    Open,
    /// Make the host private with a new code. The old one stops working
    NewCode,
    /// Agree that a new device is that person's, for all their games
    Allow {
        /// The claim's number in the list
        claim: u64,
    },
    /// Refuse a claim
    Deny {
        /// The claim's number in the list
        claim: u64,
    },
}

impl From<GuestsCommand> for OwnerAction {
    fn from(action: GuestsCommand) -> Self {
        match action {
            GuestsCommand::Remove { who, name: false } if let Ok(guest) = who.parse() => Self::Remove { guest },
            GuestsCommand::Remove { who, .. } => Self::RemoveName { name: who },
            GuestsCommand::Private => Self::SetPrivate { private: true },
            GuestsCommand::Open => Self::SetPrivate { private: false },
            GuestsCommand::NewCode => Self::NewCode,
            GuestsCommand::Allow { claim } => Self::Answer { offer: claim, accept: true },
            GuestsCommand::Deny { claim } => Self::Answer { offer: claim, accept: false },
        }
    }
}

impl GuestsArgs {
    pub fn run(self, data: &Path) -> Result<()> {
        let listening = Part::Host.last_address(data).with_context(|| {
            format!("no host runs from {}. Start `four serve`, or name its folder with --data DIR", data.display())
        })?;
        let key = Key::load(&Part::Host.key_file(data))?;
        let action = self.action.map_or(OwnerAction::Look, OwnerAction::from);
        let managing = four_client::manage(listening.into(), key.fingerprint(), key.owner_token(), action);
        let list = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(managing)?;
        Ok(io::stdout().write_all(describe(&list, key.fingerprint()).as_bytes())?)
    }
}

fn describe(list: &GuestList, key: Fingerprint) -> String {
    let mut lines = vec![match &list.code {
        Some(code) => format!("This host is private. Its code is {code}."),
        None => "This host is open to anyone on the network.".into(),
    }];
    lines.push(format!("Its key is {key}"));
    lines.push(if list.guests.is_empty() { "\nNo guest is here." } else { "\nGuests:" }.into());
    for guest in &list.guests {
        let activity = match &guest.table {
            table if guest.seated => format!("plays at table {table}"),
            table if *table == Name::no_table() => "is at no table".into(),
            table => format!("watches at table {table}"),
        };
        lines.push(format!("{:>4}  {} {activity}, from {}", guest.guest, guest.name, guest.address));
    }
    if list.unlisted > 0 {
        lines.push(format!("      and {} more", list.unlisted));
    }
    if !list.claims.is_empty() {
        lines.push("\nClaims, to answer with `four guests allow NUMBER` or `four guests deny NUMBER`:".into());
    }
    for claim in &list.claims {
        let (name, opponent) = (&claim.name, &claim.opponent);
        lines.push(format!(
            "{:>4}  Someone at {} says they are {name}, who played {opponent}",
            claim.offer, claim.address
        ));
    }
    lines.join("\n") + "\n"
}
