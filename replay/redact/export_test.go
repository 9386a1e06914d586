package redact

import "slices"

// VendorPrefixes lets a test try every prefix, those that are added later too.
func VendorPrefixes() (prefixes []string) {
	for _, list := range vendors {
		for _, v := range list {
			prefixes = append(prefixes, v.prefix)
		}
	}
	slices.Sort(prefixes)
	return prefixes
}
