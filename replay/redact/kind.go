package redact

// These name the kinds of finding that are no secrets.
const (
	HomeKind  = "Home folder"
	WordKind  = "Word to hide"
	DenseKind = "Stretch of text that is nearly all secrets"
	RestKind  = "Rest of a text that is too repetitive to search"
)

// kind is the sort of thing that was found. It is a number, since a text can hold a secret every few bytes.
type kind uint8

// The kinds from urlKind to randomKind are ever vaguer. Vendors' keys follow the last.
const (
	homeKind kind = iota
	wordKind
	restKind
	denseKind
	keyKind
	linkKind
	urlKind
	passwordKind
	tokenKind
	encodedKind
	fileKind
	likelyKind
	randomKind
	emailKind
	hostKind
	addressKind
	loginKind
	passwordWordKind
	firstVendor
)

var kindNames = [firstVendor]string{
	homeKind: HomeKind, wordKind: WordKind, keyKind: "Private key", urlKind: "Password in a URL", passwordKind: "Password",
	tokenKind: "Key or token", encodedKind: "Encoded secret", fileKind: "Value in a secrets file", likelyKind: "Possible password",
	randomKind: "Random-looking text", emailKind: EmailKind, hostKind: HostKind, addressKind: AddressKind, loginKind: LoginKind,
	passwordWordKind: PasswordWordKind, linkKind: "turnfold link", restKind: RestKind, denseKind: DenseKind,
}

func (k kind) String() string {
	if k >= firstVendor {
		return vendorNames[k-firstVendor]
	}
	return kindNames[k]
}

// tellsMoreThan lets the most telling kind name a secret that was found in several ways.
func (k kind) tellsMoreThan(other kind) bool {
	return other >= urlKind && other <= randomKind && (k < other || k >= firstVendor)
}
