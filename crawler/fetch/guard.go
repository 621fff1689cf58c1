package fetch

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ErrPrivate is wrapped by the error for a URL that leads to an address that is not [Public].
var ErrPrivate = errors.New("the address is not public")

var (
	// reserved lists the special-purpose ranges that netip has no test for.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // this network
		netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
		netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("240.0.0.0/4"),     // future use
		netip.MustParsePrefix("2001::/32"),       // Teredo
		netip.MustParsePrefix("2001:db8::/32"),   // documentation
	}
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour  = netip.MustParsePrefix("2002::/16")
)

// Public reports whether an address belongs to the open Internet: it is not loopback, private,
// link-local, multicast or reserved, and is no IPv6 wrapping of an IPv4 address that is.
func Public(address netip.Addr) bool {
	address = address.Unmap()
	switch b := address.As16(); {
	case nat64.Contains(address):
		address = netip.AddrFrom4([4]byte(b[12:]))
	case sixToFour.Contains(address):
		address = netip.AddrFrom4([4]byte(b[2:6]))
	case address.Is6() && !globalIPv6.Contains(address):
		return false
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(address) })
}

// Trust exempts the host and port of a URL that the user gave from the address rule. If the URL
// holds a name and password, they are sent to its origin from now on. Trust returns the URL
// normalized, and so without them. Never trust a URL that a stranger chose.
func (c *Client) Trust(rawURL string) (string, error) {
	normal, err := Normalize(rawURL)
	if err != nil {
		return "", err
	}
	if _, known := c.trusted.Load(authority(normal)); !known {
		c.trusted.Store(strings.Clone(authority(normal)), true)
	}
	if origin := Origin(rawURL); strings.Contains(origin, "@") {
		parsed, err := url.Parse(origin)
		if err != nil {
			return "", errors.New("the name or password in the URL needs percent-encoding")
		}
		if parsed.User != nil {
			password, _ := parsed.User.Password()
			carrier := http.Request{Header: http.Header{}}
			carrier.SetBasicAuth(parsed.User.Username(), password)
			c.Authorize(normal, carrier.Header.Get("Authorization"))
		}
	}
	return normal, nil
}

// Authorize sets the Authorization header for the origin of a normalized URL. No other scheme, host
// or port gets it, so it cannot follow a redirect.
func (c *Client) Authorize(url, header string) { c.credentials.Store(Origin(url), header) }

// transportFor applies the address rule. A direct connection is checked as it is dialled, so that
// no answer from DNS can get round it. A proxy resolves names itself, which leaves the name to check.
func (c *Client) transportFor(normal string, parsed *url.URL) (*http.Transport, error) {
	if _, trusted := c.trusted.Load(parsed.Host); trusted || c.options.AllowPrivate {
		return c.open, nil
	}
	proxy, err := c.options.Proxy(parsed)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return c.guarded, nil
	}
	host := Host(normal)
	if address, literal := literalAddress(host); literal && !Public(address) || strings.HasSuffix("."+host, ".localhost") {
		return nil, ErrPrivate
	}
	return c.open, nil
}

func newTransports(o Options) (open, guarded *http.Transport) {
	const idleConnections = 512
	connect := max(o.ConnectTimeout, 0)
	open = &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return o.Proxy(r.URL) },
		DialContext:            (&net.Dialer{Timeout: connect}).DialContext,
		TLSHandshakeTimeout:    connect,
		ResponseHeaderTimeout:  o.ReadTimeout,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true, // net/http would hide the headers that provenance records
		MaxIdleConns:           idleConnections,
		MaxIdleConnsPerHost:    idleConnections, // all requests through a proxy count as one host's
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
		// A timeout ends only a stream of HTTP/2, so a connection that has died would serve all later requests.
		HTTP2: &http.HTTP2Config{SendPingTimeout: o.ReadTimeout / 2, PingTimeout: o.ReadTimeout / 2},
	}
	guarded = open.Clone()
	guarded.Proxy = nil
	guarded.DialContext = (&net.Dialer{Timeout: connect, Control: refusePrivate}).DialContext
	return open, guarded
}

func refusePrivate(_, address string, _ syscall.RawConn) error {
	if dialled, err := netip.ParseAddrPort(address); err != nil || !Public(dialled.Addr()) {
		return ErrPrivate
	}
	return nil
}
