package price_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay/price"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := map[string][]price.Row{"my-model": {{Rate: price.Rate{Input: 3, Output: 15, CacheRead: 0.3, CacheWrite: 3, CacheWriteHour: 6}}}}
	for _, file := range []string{
		"my-model\t3\t15\t0.3",
		"cache_read\toutput\tmodel\tinput\n0.3\t15\tmy-model\t3\n",
		"model\tinput\toutput\tcache_read\rmy-model\t3\t15\t0.3\r",
		"Model\tInput\tOutput\tCache read\t\t\r\n\t\t\t\r\n# mine, of May\r\nMy-Model \t 3\t15\t0.3\t\t\r\n",
		"    model      input  output  cache_read  cache_write_5m  cache_write_1h\n    my-model   3      15      0.3         -               6\n",
		"model input output cache_read cache_write_5m\nmy-model 3 15 0.3 # from the invoice, page 2",
		"model input output cache_read\nmy-model\t3\t15\t0.3\nmy-model\u00a03 15 0,3",
		"sep=;\nOur prices;;;\n\nmodel;input;output;cache_read;notes\nmy-model;3,00;15,00;0,30;\"agreed; for now\"",
		"\"model\",\"input\",\"output\",\"cache_read\"\n\"my-model\",\"$3.00\",\"$15.00\",\"0,3\"",
		"model\tvendor\tinput\toutput\tcache_read\nmy-model\tAcme Inc\t3\t15\t0.3",
		"model, input, output, cache_read\nmy-model, 3, 15, 3e-1",
	} {
		if diff := cmp.Diff(want, over(t, price.Table{}, file).Models); diff != "" {
			t.Errorf("%q: %s", file, diff)
		}
	}
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	for file, want := range map[string]string{
		"model\tinput\toutput\na\t\t15": "line 2: a has no input price",
		"a\t1\t2\r\rb\t1":               "line 3: b has no output price",
		"\t1\t2":                        "line 1: the model's name is missing",
		"a\t1,250\t2":                   `line 1: input is "1,250"; write 1.250 or 1250`,
		"a\t1\t€2":                      `line 1: output is "€2"`,
		"a\tNaN\t1":                     `line 1: input is "NaN"`,
		"a\t-1\t1":                      `line 1: input is "-1"`,
		"name\tout\tin\na\t2\t1":        `line 1: input is "out"`,
		"model\tinput\toutput\tcache\na\t1\t2\t3":   `line 2: cache is "3"; there is no such column`,
		"model\tinput\tinput":                       "line 1: the column input is there twice",
		"model\tinput":                              "line 1: the header needs",
		"model,input,output\na,1,5,2":               `line 2: "2" is in no column`,
		"a\t1\t2\nA\t1\t3":                          "line 2: a has another price",
		"model input output above\na 1 2 150000":    `line 2: above is "150000"; write one of 32000`,
		"model input output from\na 1 2 01/02/2027": `line 2: from is "01/02/2027"`,
		"model input output tier\n\na 1 2 fast":     "line 3: a also needs a row",
		"model input output from\na 1 2 2030-01-01": "line 2: a also needs a row",
		"\"a\t1\t2":        "line 1: its quotation marks",
		"a\x00\t\x001\x00": "line 1: this is not text",
		"model input output cache_read cache_write_5m\n" +
			"a     1     2                 1.25": "line 2: 1.25 does not stand under cache_read",
	} {
		if table, err := price.Parse(file); err == nil || !strings.Contains(err.Error(), want) || len(table.Models) > 0 {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("model input output tier above from\nm 1 2 - - -\nm;1,5;\"2\";fast;200k;2027-01-01")
	f.Fuzz(func(t *testing.T, file string) {
		table, err := price.Parse(file)
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("%v names no line", err)
		}
		price.List().With(table)
	})
}
