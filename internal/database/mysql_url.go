package database

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// newMySQL takes mysql://user:password@host:port/database. The parameters socket, ssl-mode and ssl-ca
// are those of MySQL's client; others are the driver's, or system variables.
func newMySQL(rawURL string) (dialect, error) {
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil, errMalformedURL
	}
	params := u.Query()
	socket, mode, authority := params.Get("socket"), strings.ToUpper(params.Get("ssl-mode")), params.Get("ssl-ca")
	for _, name := range []string{"socket", "ssl-mode", "ssl-ca", "strict"} { // at the last, the driver would panic
		params.Del(name)
	}
	switch {
	case mode != "" && sslModes[mode] == "":
		return nil, errors.New("ssl-mode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	case mode != "":
		params.Set("tls", sslModes[mode])
	case authority != "":
		params.Set("tls", "true")
	case !params.Has("tls") && socket == "":
		params.Set("tls", "preferred")
	}
	// These decide how values are read. A server may ignore the character set of the handshake.
	params.Set("parseTime", "false")
	params.Set("tinyInt1IsBool", "false")
	params.Set("charset", "utf8mb4")
	address := net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
	config, err := mysql.ParseDSN("tcp(" + address + ")/?" + params.Encode())
	if err != nil {
		return nil, err
	}
	if socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.User = u.User.Username()
	config.Passwd, _ = u.User.Password()
	if config.DBName = strings.TrimPrefix(u.Path, "/"); config.DBName == "" {
		return nil, errors.New("the URL names no database, as in mysql://user:password@host/database")
	}
	config.Logger = &mysql.NopLogger{}
	if mode == "VERIFY_CA" || authority != "" && mode == "REQUIRED" {
		config.TLS.VerifyConnection = func(s tls.ConnectionState) error { return verifyChain(s.PeerCertificates, config.TLS.RootCAs) }
	}
	if authority != "" {
		err = trust(config, authority)
	}
	return mySQL{config}, err
}

// sslModes gives the driver's parameter tls for each ssl-mode.
var sslModes = map[string]string{
	"DISABLED": "false", "PREFERRED": "preferred", "REQUIRED": "skip-verify", "VERIFY_CA": "skip-verify", "VERIFY_IDENTITY": "true",
}

// trust puts the certificates of a file in the place of the system's.
func trust(config *mysql.Config, file string) error {
	if config.TLS == nil || config.TLSConfig == "preferred" {
		return errors.New("ssl-ca needs ssl-mode=VERIFY_CA or VERIFY_IDENTITY")
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("ssl-ca: %w", err)
	}
	if config.TLS.RootCAs = x509.NewCertPool(); !config.TLS.RootCAs.AppendCertsFromPEM(text) {
		return fmt.Errorf("ssl-ca: %s holds no certificate in PEM", file)
	}
	return nil
}

// verifyChain checks who signed a server's certificate, but not the name in it.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}
