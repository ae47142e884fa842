package format

import (
	"strings"
	"testing"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const want = "name:person=Ada L | password:password=a b | email:email=e@x.io"
	for _, in := range []string{
		"name,password,email\nAda L,a b,e@x.io",
		"\ufeffname;password;email\r\nAda L;a b;e@x.io\r\n",
		"name\tpassword\temail\n\n\t\t\nAda L\ta b\te@x.io\n",
		`"name","password","email"` + "\n" + `"Ada L","a b","e@x.io"` + "\n",
		"name, password, email\nAda L, \"a b\", e@x.io \n",
		"name,password,email,,\nAda L,a b,e@x.io,,\n",
		"name,password,email,notes,more\nAda L,a b,e@x.io\n",
		"Customers\n\nname,password,email\nAda L,a b,e@x.io\n",
		"Customer export,,\nRun by user,2024-01-02,\n,,\nname,password,email\nAda L,a b,e@x.io\n",
		"Customers, March\nname,password,email\nAda L,a b,e@x.io\n",
		"name,password,email\rAda L,a b,e@x.io\r",
		"sep=;\nname;password;email\nAda L;a b;e@x.io\n",
	} {
		for _, name := range []string{"", "a.csv", "a.TSV.gz"} {
			if got := describe(t, in, name, Options{}); !strings.HasSuffix(got, want) {
				t.Errorf("%q as %q: %s", in, name, got)
			}
		}
	}
}

func TestCells(t *testing.T) {
	for _, c := range [][2]string{
		{"note,password\n\"a\nb\",\"c\"\"d\"\n", "note=a\nb | password:password=c\"d"},
		{"Pr\xe9nom;Stra\xdfe\nRen\xe9;Weg\n", "Pr\xe9nom:person=Ren\xe9 | Stra\xdfe:street=Weg"},
		{"password\nhunter two\n", "password:password=hunter two"},
		{"name,size\nleft-pad,123\n", "name=left-pad | size=123"},
		{"123,Ada\n456,Bob\n", "1=123 | 2=Ada | 1=456 | 2=Bob"},
		{"a;b\nx;1,50\n", "a=x | b=1,50"},
		{"a,b,password\n5\" disk,\"Bob \"B\" C\",x\n", `a=5" disk | b="Bob "B" C" | password:password=x`},
		{"a,b,password\ny,\"Smith, \"B\" C\",x\n", `a=y | b=Smith, "B" C | password:password=x`},
		{"a,b,password\ny,\"open,x\nz,w,v\n", `a=y | b="open | password:password=x | a=z | b=w | password:password=v`},
		{"a,password,c\nSmith,Bob,x,y\n", "a=Smith | password:password=Bob | c:password=x | 4=y"},
		{"id,password\nx,y\nid,password\n", "id=x | password:password=y | id=id | password=password"},
		{"a,b,c\nx,Password:,y\n", "a=x | b=Password: | c:password=y"},
		{"setting,value\napi_key,x\nport,443\n", "setting=api_key | value:token=x | setting=port | value=443"},
		{"key,value\npassword,secret\n", "key=password | value:password=secret"},
		{"id,email\nx,y\nid,ssn,password\nz,v,w\n", "id=x | email:email=y | id=z | ssn:id=v | password:password=w"},
		{"id,email,n\nx,y,z\n\npassword,phone,m\nu,v,w\n", "id=x | email:email=y | n=z | password:password=u | phone:phone=v | m=w"},
		{"a,b,password\ncustomer,phone,x\nc,d,e\n", "a=customer | b=phone | password:password=x | a=c | b=d | password:password=e"},
		{"id,a,password\nx,\"\n\nid,ssn\ny,z\",w\n", "id=x | a=\n\nid,ssn\ny,z | password:password=w"},
		{"id,a,email\nx,y,z\nThanks, my password is: a,b\nBorn: May 3, 1980, Leeds\n", `id=x | a=y | email:email=z | "Thanks, my password is: a,b\nBorn: May 3, 1980, Leeds\n"`},
		{"username,ada\npassword,x\n", "1=username | 2:user=ada | 1=password | 2:password=x"},
		{"id,body\nx,\"{\"\"password\"\":\"\"y\"\"}\"\n", "id=x | body.password:password=y"},
		{"id,email\nx,y\nThanks, and write to me, at 1 Main St, Leeds\n", `id=x | email:email=y | "Thanks, and write to me, at 1 Main St, Leeds\n"`},
		{`{"password":"x","b":"y"}` + "\n", "password:password=x | b=y"},
	} {
		if got := describe(t, c[0], "a.csv", Options{}); got != c[1] {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestUnusualHeaders(t *testing.T) {
	for _, header := range []string{"2019,2020,password", ",,password", "How did you first hear of us?,What could we do better next time?,password"} {
		if got := describe(t, header+"\n1,2,x\n", "", Options{}); !strings.HasSuffix(got, "password:password=x") {
			t.Errorf("%s: %s", header, got)
		}
	}
}

func TestTextIsNoTable(t *testing.T) {
	for _, line := range []string{
		"2015-10-18 18:01:47,978 INFO [main] started\n",
		"Hello Ada, please call me\nThanks, Bob\n",
		"Your password, as agreed, is below\n",
		"user=ada,password=x,ok=1\n",
		"Hello, [EMAIL_1], welcome\n",
		"Cookie: a=1;sid=2;c=3\n",
		"\tlogin(user,password);\n",
		"import os,sys\nprint(1)\nx = 2\n",
		"Ada Lovelace, 12 Main St, Leeds\n",
		"user\nHello there\nassistant\nHi\n",
		"10:01\tpassword\thunter2\n",
	} {
		for _, n := range []int{1, 2, 100} {
			if got := describe(t, strings.Repeat(line, n), "", Options{}); got != "text" {
				t.Errorf("%d times %q: %.100s", n, line, got)
			}
		}
	}
}
