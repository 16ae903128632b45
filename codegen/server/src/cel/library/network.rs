//! IP addresses and networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Args, Library, malformed};
use crate::Feature;
use crate::cel::cost::Price;
use crate::cel::runtime::{Fault, Val};
use crate::cel::types::{self, Type};

const IP: Type = Type::Library(types::IP);
const CIDR: Type = Type::Library(types::CIDR);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cel) struct Cidr {
    /// As it was written, with the bits of the host.
    address: IpAddr,
    pub prefix: u8,
}

type Test = fn(IpAddr) -> bool;

const TESTS: [(&str, Test); 5] = [
    ("isUnspecified", |ip| ip.is_unspecified()),
    ("isLoopback", |ip| ip.is_loopback()),
    ("isLinkLocalUnicast", is_link_local_unicast),
    ("isLinkLocalMulticast", |ip| match ip {
        IpAddr::V4(ip) => matches!(ip.octets(), [224, 0, 0, _]),
        IpAddr::V6(ip) => matches!(ip.octets(), [0xff, scope, ..] if scope & 0x0f == 2),
    }),
    ("isGlobalUnicast", |ip| {
        let is_special = ip.is_unspecified() || ip.is_loopback() || ip.is_multicast() || ip == Ipv4Addr::BROADCAST;
        !is_special && !is_link_local_unicast(ip)
    }),
];

pub(super) fn declare(library: &mut Library) {
    use Type::{Bool, Int, String};
    library
        .function("isIP", &[String], Bool)
        .costs(Price::Scan(1))
        .runs(|it| Ok(parse_ip(it.text(0)?).is_some().into()));
    library.function("ip", &[String], IP).costs(Price::Scan(1)).runs(|it| ip(it, 0).map(Val::Ip));
    library
        .function("ip.isCanonical", &[String], Bool)
        .costs(Price::Scan(2))
        .runs(|it| Ok((ip(it, 0)?.to_string() == it.text(0)?).into()));
    library.function("string", &[IP], String).runs(|it| Ok(ip(it, 0)?.to_string().into()));
    library.method("family", &[IP], Int).runs(|it| Ok(Val::Int(if ip(it, 0)?.is_ipv4() { 4 } else { 6 })));
    for (name, test) in TESTS {
        library.method(name, &[IP], Bool).runs(move |it| Ok(test(ip(it, 0)?).into()));
    }

    library
        .function("isCIDR", &[String], Bool)
        .costs(Price::Scan(1))
        .runs(|it| Ok(Cidr::parse(it.text(0)?).is_some().into()));
    library.function("cidr", &[String], CIDR).costs(Price::Scan(1)).runs(|it| cidr(it, 0).map(Val::Cidr));
    library
        .function("string", &[CIDR], String)
        .runs(|it| cidr(it, 0).map(|it| format!("{}/{}", it.address, it.prefix).into()));
    library.method("ip", &[CIDR], IP).runs(|it| Ok(Val::Ip(cidr(it, 0)?.address)));
    library.method("prefixLength", &[CIDR], Int).runs(|it| Ok(Val::Int(cidr(it, 0)?.prefix.into())));
    library.method("masked", &[CIDR], CIDR).runs(|it| Ok(Val::Cidr(cidr(it, 0)?.masked())));
    for (is_string, address, network) in [(true, String, String), (false, IP, CIDR)] {
        library
            .method("containsIP", &[CIDR, address], Bool)
            .costs(Price::InNetwork { is_network: false, is_string })
            .runs(|it| Ok(cidr(it, 0)?.contains(ip(it, 1)?).into()));
        library
            .method("containsCIDR", &[CIDR, network], Bool)
            .costs(Price::InNetwork { is_network: true, is_string })
            .runs(|it| {
                let (outer, inner) = (cidr(it, 0)?, cidr(it, 1)?);
                let is_found = it.target.has(Feature::InnerNetworks) || outer.masked().address == inner.address;
                Ok((is_found && outer.prefix <= inner.prefix && outer.contains(inner.address)).into())
            });
    }
}

/// An argument that is an address, or spells one.
fn ip(args: &Args, index: usize) -> Result<IpAddr, Fault> {
    match args.value(index)? {
        Val::Ip(ip) => Ok(*ip),
        _ => args.text(index).and_then(|text| parse_ip(text).ok_or_else(|| malformed(text, "IP address"))),
    }
}

fn cidr(args: &Args, index: usize) -> Result<Cidr, Fault> {
    match args.value(index)? {
        Val::Cidr(cidr) => Ok(*cidr),
        _ => args.text(index).and_then(|text| Cidr::parse(text).ok_or_else(|| malformed(text, "CIDR"))),
    }
}

/// Leading zeros, zones and IPv4 addresses mapped into IPv6 are refused.
fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|ip: &IpAddr| ip.to_canonical() == *ip)
}

fn is_link_local_unicast(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

impl Cidr {
    fn parse(text: &str) -> Option<Self> {
        let (address, digits) = text.rsplit_once('/')?;
        let (address, prefix) = (parse_ip(address)?, digits.parse::<u8>().ok()?);
        (prefix <= if address.is_ipv4() { 32 } else { 128 } && prefix.to_string() == digits)
            .then_some(Self { address, prefix })
    }

    fn masked(self) -> Self {
        let address = match self.address {
            IpAddr::V4(ip) => (ip & Ipv4Addr::from_bits(!u32::MAX.unbounded_shr(self.prefix.into()))).into(),
            IpAddr::V6(ip) => (ip & Ipv6Addr::from_bits(!u128::MAX.unbounded_shr(self.prefix.into()))).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}
