// Which addresses may be fetched. Nothing here touches the network.

import { BlockList, isIP } from "node:net";

export interface Policy {
  allowPrivateAddresses: boolean;
  /** Each a host, or a host and a port. */
  allowedHosts: string[];
}

/** An IPv4 range also covers its IPv6 forms: IPv4-mapped, which BlockList handles itself, and NAT64. */
function ranges(...subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [address, bits] of subnets.map((subnet) => subnet.split("/"))) {
    if (isIP(address) === 4) {
      list.addSubnet(address, Number(bits), "ipv4");
      list.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), "ipv6");
    } else {
      list.addSubnet(address, Number(bits), "ipv6");
    }
  }
  return list;
}

const LINK_LOCAL = ranges("169.254.0.0/16", "fe80::/10");
const PRIVATE = ranges(
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "224.0.0.0/3",
  // Teredo and 6to4, which tunnel to any IPv4 address.
  "2001::/32",
  "2002::/16",
);
/** All of IPv6 outside these is private or reserved. */
const GLOBAL = ranges("0.0.0.0/0", "2000::/3");

export function addressScope(address: string): "public" | "private" | "link-local" {
  const [bare] = address.split("%");
  const family = isIP(bare) === 4 ? "ipv4" : "ipv6";
  if (LINK_LOCAL.check(bare, family)) return "link-local";
  return GLOBAL.check(bare, family) && !PRIVATE.check(bare, family) ? "public" : "private";
}

/** Why `url`, whose host has these addresses, may not be fetched. */
export function blockReason(url: URL, addresses: string[], policy: Policy): string | undefined {
  const scopes = new Set(addresses.map(addressScope));
  if (scopes.has("link-local")) return `${url.host} is a link-local address, which is never fetched.`;
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const names = new Set([url.hostname, `${url.hostname}:${port}`]);
  const isListed = policy.allowedHosts.some((host) => names.has(host.trim().toLowerCase()));
  if (policy.allowPrivateAddresses || isListed || !scopes.has("private")) return undefined;
  return `${url.host} is a private address. The user can allow it in this plugin's settings.`;
}
