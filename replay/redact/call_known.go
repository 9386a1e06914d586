package redact

import "strings"

// passwordArguments gives the position of the password or key in calls that take it with no name.
var passwordArguments = map[string]int{
	"PDO": 3, "mysqli": 3, "mysqli_connect": 3, "mysql_connect": 3, "pymysql.connect": 3, "MySQLdb.connect": 3, "pymssql.connect": 3,
	"Sequelize": 3, "getConnection": 3, "create_superuser": 3, "create_user": 3, "FTP": 3, "PlainAuth": 3, "SetBasicAuth": 2,
	"WiFi.begin": 2, "WiFi.softAP": 2, "jwt.sign": 2, "jwt.verify": 2, "jwt.encode": 2, "jwt.decode": 2, "JWT.encode": 2,
	"createHmac": 2, "hash_hmac": 3, "bcrypt.hash": 1, "bcrypt.hashSync": 1, "bcrypt.compare": 1, "bcrypt.hashpw": 1,
	"password_hash": 1, "generate_password_hash": 1, "make_password": 1, "cookieParser": 1, "btoa": 1, "b64encode": 1,
}

// takeFromKnownCall reads the call whose bracket is at a position, and says whether it is one of those.
func (s *scanner) takeFromKnownCall(bracket int) bool {
	before := lastOf(s.text[:bracket], 40)
	start := wordBytes.start(before, len(before))
	position := passwordArguments[before[start:]]
	if position == 0 && byteAt(before, start-1) == '.' {
		position = passwordArguments[before[wordBytes.start(before, start-1):]]
	}
	if position == 0 || bracket < s.knownCallEnd {
		return position > 0
	}
	text, at := upTo(s.text, bracket+256), bracket
	for range position - 1 {
		at = argumentEnd(text, at+1)
		if s.knownCallEnd = at; byteAt(text, at) != ',' {
			return true
		}
	}
	if at = argumentGap.end(text, at+1); at < len(text) {
		if v, quoted := literalAt(text, at); quoted {
			s.takeArgument(before[start:], v)
		}
	}
	return true
}

func (s *scanner) takeArgument(function string, v value) {
	if function != "btoa" && function != "b64encode" {
		s.addUnlessStandIn(passwordKind, v.start, v.end)
	} else if strings.Contains(lastOf(s.text[:v.start], 40), "Basic") {
		s.takeAfterUser(v)
	}
}

// argumentEnd finds the comma or the bracket that ends an argument.
func argumentEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch b := text[at]; {
		case quotes[b]:
			if v, quoted := literalAt(text, at); quoted {
				at = v.next - 1
			}
		case b == '(' || b == '[' || b == '{':
			depth++
		case depth == 0 && (b == ',' || b == ')'):
			return at
		case b == ')' || b == ']' || b == '}':
			depth--
		}
	}
	return at
}

// followsAccountID says whether a literal is the key in Client("AC12…", "…"), which may look like a hash.
func followsAccountID(text string, start, end int) bool {
	if !quotes.at(text, end) || byteAt(text, end+1) != ')' || start < 1 {
		return false
	}
	before := strings.TrimRight(lastOf(text[:start-1], 48), " ")
	if !strings.HasSuffix(before, text[end:end+1]+",") {
		return false
	}
	from := alnums.start(before, len(before)-2)
	id := before[from : len(before)-2]
	isAccount := len(id) >= 10 && len(id) != end-start && uppers.count(id) >= 2 && (lowers.count(id) == 0 || isHex(id))
	return isAccount && byteAt(before, from-2) == '('
}
