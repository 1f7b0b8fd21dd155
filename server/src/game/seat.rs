//! The two seats of a game, who holds each, and what opens it.

use std::net::IpAddr;
use std::ops::{Index, IndexMut, Not};

use four_protocol::{Computer, Name, PersonId, Secret};
use sha2::{Digest, Sha256};

/// A person keeps their seat, and so their wins, when the sides swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    A,
    B,
}

impl Seat {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];
}

impl Not for Seat {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BySeat<T>(pub [T; 2]);

impl<T> BySeat<T> {
    pub fn from_fn(value: impl FnMut(Seat) -> T) -> Self {
        Self(Seat::BOTH.map(value))
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat as usize]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat as usize]
    }
}

/// All that the host keeps of a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Device(pub [u8; 32]);

impl Device {
    pub fn of(secret: &Secret) -> Self {
        Self(Sha256::digest(secret.expose()).into())
    }

    /// The same secret, good only from `address`.
    pub fn bound_to(self, address: IpAddr) -> Self {
        Self(Sha256::new().chain_update(self.0).chain_update(address.to_string()).finalize().into())
    }

    /// The id of a person who has stated none. It differs from host to host, as the secret does.
    pub fn default_person(self) -> PersonId {
        let digest = Sha256::digest(self.0);
        PersonId(u64::from_be_bytes(std::array::from_fn(|place| digest[place])))
    }
}

/// The person in a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub person: PersonId,
    /// The host made the id, and it gives way to the first that one of their devices states.
    pub is_id_made: bool,
    pub name: Name,
    pub lock: Lock,
}

/// What opens a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lock {
    /// The oldest first. With none, only a claim gets the person back in.
    Devices(Vec<Device>),
    /// The game was carried here, and this person has yet to come. The game's pass lets them in.
    Pass,
    /// The host's owner has freed it for the next person with that name.
    Name,
    /// The host plays it.
    Computer(Computer),
}

impl Holder {
    pub const MOST_DEVICES: usize = 8;

    pub fn devices(&self) -> &[Device] {
        match &self.lock {
            Lock::Devices(devices) => devices,
            Lock::Pass | Lock::Name | Lock::Computer(_) => &[],
        }
    }

    /// The oldest device makes room.
    pub fn add_device(&mut self, device: Device) {
        let mut devices = self.devices().to_vec();
        devices.retain(|&known| known != device);
        devices.push(device);
        if devices.len() > Self::MOST_DEVICES {
            devices.remove(0);
        }
        self.lock = Lock::Devices(devices);
    }

    pub fn computer(&self) -> Option<Computer> {
        match self.lock {
            Lock::Computer(computer) => Some(computer),
            Lock::Devices(_) | Lock::Pass | Lock::Name => None,
        }
    }
}
