package redact

import (
	"maps"
	"slices"
	"strings"
)

// sense is what a word says about the values near it. A word may have several.
type sense uint32

const (
	// namesPassword labels a value that may look like anything, and namesToken one that was generated.
	namesPassword sense = 1 << iota
	namesToken
	// namesService labels a key that looks like a hash by the service that it opens.
	namesService
	// ambiguous labels have everyday meanings too, unless a qualifier comes before them.
	ambiguous
	qualifier
	// harmless words, before a label, say that it names no secret: sort_key.
	harmless
	// aboutLabel words, after one, say that the value only describes the secret: password_file.
	aboutLabel
	// signsIn words come before a password without naming it: login, mysql.
	signsIn
	// startsCommand words may start one of the commands whose arguments are known.
	startsCommand
	// namesCode labels a secret only after some words: recovery code.
	namesCode
	// namesID labels a random value that opens nothing.
	namesID
	// scheme words come between a label and its value: Authorization: Basic …
	scheme
	// copula joins a label to its value in a sentence.
	copula
	// notValue words follow a label in code and prose without being its value.
	notValue
	// sample words mark a value that only shows where a secret would go.
	sample
	// filler words are common in messages and rare in pass phrases.
	filler

	namesSecret = namesPassword | namesToken
)

var vocabulary = index(wordsBySense)

var wordsBySense = map[sense]string{
	namesPassword: `password passwords passwd passphrase passcode passw pswd psw pword pwd pw pass psk secret pin mnemonic passwort
		kennwort wachtwoord contrasena senha haslo heslo sifre parola losenord passord adgangskode salasana jelszo lozinka
		sandi masterauth mdp pasword passwrd`,
	namesToken: `token apikey key keys secrets credential credentials creds cred auth authorization bearer cookie salt pepper pat jwt
		appid hmac totp sig signature sessionid sessid jsessionid phpsessid sid community clave chave cle jeton geheimnis
		schluessel`,
	namesService: `abuseipdb adobe airtable algolia asana bitly circleci cloudflare contentful coinbase datadog deepgram dropbox
		elevenlabs facebook fastly finicity gitea gumroad heroku honeycomb hubspot intercom kraken kucoin launchdarkly
		mailchimp mailgun meraki messagebird netlify okta opsgenie pagerduty plaid postmark rapidapi sendbird snyk sonar
		squarespace sumologic travis twilio twitch virustotal vultr wandb zendesk zoho openweather openweathermap`,
	ambiguous: `pass pin key keys appid sig signature sid community salt pepper pat auth cookie secrets parola cle`,
	qualifier: `api access secret private priv signing sign encryption encrypt enc crypto master license licence auth app
		application client service account admin root db database user smtp mail ftp ssh sql mysql pg redis wifi session ssl
		tls jwt hmac aes deploy webhook shared subscription stream recovery activation product consumer sdk write store
		basic become unseal pragma`,
	harmless: `public pub publishable site sort cache primary foreign partition idempotency page next continuation cancellation
		gpio led recv input output label eos bos pad unk sep cls mask max min num hashed hash has is show hide forgot invalid wrong
		design host bypass compass encompass surpass trespass overpass underpass lowpass highpass bandpass multipass
		renderpass subpass getpass askpass`,
	aboutLabel: `file files path dir url uri endpoint name names id ids type kind length len min max size count limit policy pattern
		regex rule rules field label input prompt placeholder hint error message msg text title hash hashed digest algorithm
		method mode format expiry expires expiration ttl lifetime timeout age reset required enabled strength header prefix
		stdin env var ref arn provider manager usage budget version at changed updated source scheme domain scope encoder
		encryption authentication fingerprint class status state code style selector column param index command cmd helper
		visible validation confirmed`,
	signsIn: `login logon signin username user admin root connect connection authenticate sign ssh ftp sftp smtp wifi vpn mysql
		mysqldump mysqladmin mariadb mongo mongosh mongodump mongorestore redis valkey sqlcmd bcp sqlplus sshpass htpasswd
		chpasswd sudo ldapsearch ldapadd ldapmodify ldapwhoami smbclient mosquitto rabbitmqctl snmpwalk snmpget ipmitool zip
		unzip unrar curl wget lftp cqlsh openssl minio secure bcrypt crypt hashpw encrypt decrypt usuario benutzer
		utilisateur`,
	startsCommand: strings.Join(slices.Collect(maps.Keys(commandStarts)), " "),
	namesCode:     `code codes`,
	namesID: `id ids uuid guid ulid cuid nanoid hash sha checksum digest integrity etag commit revision rev fingerprint thumbprint
		nonce encrypted cursor trace span request boundary slug address public pub pubkey version build run job tx txid cid
		uid ref`,
	scheme: `bearer basic token bot apikey pass`,
	copula: `is was be to as now are ist lautet es est era jest`,
	notValue: `true false null nil none undefined yes no on off str string text int integer number bool boolean bytes byte char
		varchar any object array unknown void required optional empty blank unset missing wrong incorrect correct invalid
		valid weak strong long short set sent hidden shown known right fine ok okay good bad safe secure insecure same
		different plain plaintext case sensitive mandatory necessary present absent available visible public private random
		unique simple here there below above gone lost reset default include omit inherit write read auto env input prompt
		await new function async return self this not todo tbd unchanged field option flag argument parameter options flags
		fields arguments value variable masked kept stored enough ready done too also only again falsch richtig erforderlich
		incorrecta obligatorio requis`,
	sample: `your yours example placeholder redacted here xxx xxxx xxxxx xxxxxx xxxxxxxx insert replace`,
	filler: `the a an of for in at or and with from must should is are be not do does enter please your you new old current
		confirm that it this will can cannot no too again required invalid incorrect`,
}
