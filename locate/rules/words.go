package rules

import (
	"strings"
	"sync"

	"github.com/piighost/piighost/internal/cue"
)

// A class is a set of the lists that a word is in.
type class uint64

const (
	common class = 1 << iota
	functionWord
	keyword
	account
	lookalike
	conjunction
	copula
	weakCopula
	filler
	possessive
	please
	askingWord
	technical
	weakKey
	vagueKey
	lexerWord
	longPIN
	scheme
	cookieAttribute
	yamlTag
	hashMethod
	armourField
	actorKey
	loginVerb
	loginLead
	logWord
	sharedFolder
	sitePage
	httpMethod
	annotation
	title
	particle
	firmWord
	unitWord
	machineKey
	versionWord
	editionWord
	changeWord
	networkWord
	fileSuffix
	topLevel
	reversedDomain
	inlineTag
	labelTag
	monthName
	weekday
	dateLink
	dayName
	ordinal
	storeScheme
	wrapper
	columnType
	complaint
	codeLead
	idOwner
	productName
	mailLead
)

var wordLists = [...]struct {
	class class
	words string
}{
	// Words that follow a cue in sentences, logs and programs without being its value.
	{common, `access account accounts action actions activity admin-only agent agents again always api app application args
		attempt attempts attribute auth available bad base based blank block body bot build cache call cannot case change
		changes char character characters check class clear client code command complete config connection content context
		control correct count create credentials current custom data database default defined delete denied description
		details device different digit digits directory disabled does domain done email empty enabled enough enter entry env
		environment error errors event events exist exists expiry experience fail failed failure fails feedback field fields
		file files fine first flag form format found full function general global good group groups guide hard hash header
		hello help here hey hi hidden history home host http id identity image incorrect index info information initial input
		instead interface internal invalid item job just key keys known later leak least left length less level like limit
		line link list local log login logout long longer lost low main manager mandatory manual match max message method min
		mismatch missing mode model module more name names necessary need needs network never new next normal now number
		object often ok okay old once one only open optional options order original other out output page param parameter
		pass password passwords path pending permission permissions plain please policy possible preferences present private
		problem process profile program prompt property provide public query read ready really record request requests reset
		resource response result right role roles rule safe same search secret secure sensitive sent server service session
		sessions set settings setup short shorter should shown similar simple size small something sorry source space specific
		start state status still store strength strong success sure system table tags target task temporary test text thank
		thanks time timeout token tokens too well tool try two type unavailable unique unknown update url use user username users
		usual valid value values version view visible weak web why wrong written yes yet yours mine due forgotten given chosen
		taken stolen broken kept insecure secrets about cookie bit bits byte bytes digest random namespace stack memory
		unclear identical permanent complex inaccurate alphanumeric numeric plaintext cleartext lowercase uppercase inactive
		obsolete important essential critical difficult easy irrelevant insufficient inconsistent automatic confidential stale
		temporaire provisoire actuel temporal provisional actual inicial provisória temporária atual temporanea provvisoria attuale
		falsch ungültig abgelaufen erforderlich korrekt richtig leer sicher invalide requis obligatoire expiré faux vide
		incorrecta incorrecto inválida inválido obligatoria correcta segura incorreta obrigatória errada errata sbagliata
		scaduta obbligatoria corretta onjuist ongeldig verlopen verplicht fout`},
	{functionWord, `a an the this that these those my your our their his her its i you we they he she it me us them is are
		was were be been being am has have had do does did will would can could may might must shall should not no to of in on
		at by for from with without into as if or and but so than then when where which who what how any all each every some
		both either there also very can't don't doesn't isn't won't
		der die das den dem ein eine einen und oder ist sind nicht für mit von zu im auf wird muss bitte le la les un une des
		du et ou est pas pour avec dans sur doit el los las una es por para con en de del su debe o os uma não com em do da il
		lo gli non per di che è deve het een niet voor met van moet`},
	// What a program or a schema puts where a value could be.
	{keyword, `true false null nil none undefined nan n/a na tbd todo yes no on off string str int integer bool boolean
		number float bytes byte text varchar char any object array void required optional redacted masked hidden filtered
		removed unset unknown empty self this cls var let const val def class func function fn async await new return import
		public private protected static final export interface if elif else for while case continue break raise lambda typeof not
		secretstr inherit`},
	// Ordinary words that are also real logins and default passwords.
	{account, `root admin administrator test guest user postgres mysql oracle ubuntu nobody daemon git password secret changeme
		support default operator anonymous`},
	// Names and nouns that only end as an adjective or a participle does.
	{lookalike, `ahmed mohamed mohammed muhammed hamed jared alfred manfred wilfred mildred siegfried winifred khaled javed
		naveed waleed saeed rasheed majed emily kelly molly sally billy holly polly dolly lilly tilly milly willy wally shelly
		nelly carly kimberly beverly vitaly anatoly vasily irving sterling fleming channing xiaoming clive olive clement noble
		butterfly dragonfly firefly family jelly italy spring viking darling lightning pudding bubble marble precious`},
	{conjunction, `and or but und oder et ou y`},
	{copula, `is it's was are be been reads remains as to ist war lautet est était es era é è sea zijn luidt at on auf au al unter`},
	{weakCopula, `as to at on auf au al unter`},
	{filler, `number no nr num nº code id value address now still either maybe probably currently just simply the el le la o il de du op am em den der
		provided given listed used set changed reset will numéro número numero nummer n`},
	{possessive, `my your our the his her their mein dein ihr unser mon ton votre mi tu su minha sua mia tua mijn je uw
		meine deine ihre ihren ihres seu meu teu mio tuo suo jouw`},
	{please, `please bitte merci svp favor favore alstublieft graag`},
	{askingWord, `your enter insert replace`},
	{technical, `sha md pbkdf bcrypt argon utf base aes rsa oauth http ipv x86 rfc pkcs tls ssl wpa 2fa v1 v2 v3 ssh2 win32 e.g i.e`},
	{weakKey, `pass pwd pw clave mdp mnemonic`},
	{vagueKey, `token tokens credential credentials creds jwt bearer jeton csrf`},
	{lexerWord, `wtoken last first prev cur current start end open close sentinel pad audio image video`},
	{longPIN, `pin tan otp nip puk`},
	{scheme, `bearer basic token digest negotiate ntlm apikey api-key oauth bot ssws jwt key sharedkey aws4-hmac-sha256 hawk signature`},
	{storeScheme, `postgres postgresql mysql mariadb mongodb srv redis rediss amqp amqps mssql clickhouse`},
	// Calls that only give a literal its type.
	{wrapper, `secretstr secretstring secret string str byte bytes from new`},
	{cookieAttribute, `path domain expires max-age samesite secure httponly partitioned priority version comment`},
	{hashMethod, `1 2a 2b 2y 5 6 7 y gy apr1 argon2i argon2d argon2id scrypt pbkdf2 pbkdf2-sha256 pbkdf2-sha512 p h`},
	{yamlTag, `ref sub vault secret env getatt include importvalue join`},
	{armourField, `comment version proc-type dek-info charset subject`},
	{actorKey, `actor owner author assignee reporter committer reviewer approver requester`},
	// What follows and what precedes "user alice" in a log.
	{loginVerb, `logged login logout authenticated signed connected disconnected failed from not has does is was by on with
		to at in created deleted added removed uploaded downloaded requested changed updated locked attempted`},
	{loginLead, `for of by as from to invalid unknown illegal new add added adding delete deleted create created creating
		removed authenticated authenticating locked such about`},
	{logWord, `info warn warning error debug fatal trace notice failed login authentication access accepted`},
	{sharedFolder, `shared public default all linuxbrew username user you yourname name me index hive history app`},
	{sitePage, `share sharer intent hashtag explore groups pages watch features pricing orgs topics marketplace sponsors tr
		plugins dialog reel reels stories`},
	{httpMethod, `get post put patch delete head options`},
	{annotation, `param params returns throws exception see since author deprecated override link todo type typedef template
		example brief note property staticmethod classmethod abstractmethod dataclass media import include mixin keyframes
		font-face charset supports layer apply tailwind extend echo everyone channel daily hourly weekly monthly reboot latest
		autowired bean inject nullable nonnull notnull component controller entity transactional suppresswarnings before after
		mention mentions context graph timestamp metadata license copyright inheritdoc generated ts-ignore master
		implementation synthesize end selector plt got toc rpath`},
	{title, `mr mrs ms miss mx dr dra prof sir dame herr frau m mme mlle sr sra srta don doña dña sig dott dhr mevr jr st`},
	{particle, `de del la las los el van von der den ter ten da das do dos di du le bin ibn al y e i zu della`},
	{firmWord, `inc llc ltd gmbh corp corporation company co plc ag bv team group services solutions systems technologies
		bank authors foundation project limited holdings partners industries software labs`},
	{unitWord, `university hospital department dept clinic universidad servicio sección unidad departamento clínica centro`},
	// Keys of numbers that machines make.
	{machineKey, `trace span traceid spanid order invoice request seq serial offset size bytes timestamp ts nonce checksum
		crc hash inode txn transaction tracking isbn imei sku build job block zxid snowflake po ns elapsed duration`},
	// These name what a machine numbers only with "id" after them.
	{idOwner, `event message msg correlation parent task run batch item product post tweet thread`},
	{productName, `chrome chromium firefox safari opera java ruby rails python php perl oracle nginx openresty tomcat
		windows android ios macos excel outlook acrobat`},
	{columnType, `varchar varchar2 nvarchar nvarchar2 char nchar character binary varbinary text string`},
	// How a validator's message about a field starts.
	{complaint, `must should is can't cannot too doesn't does needs`},
	{codeLead, `use enter this the`},
	{mailLead, `to at me is email mail contact from cc`},
	{versionWord, `version versions ver v rev revision rv jdk openjdk rfc sdk versión versão versione versie oid`},
	// These may come before an address too.
	{editionWord, `release build tag firmware fw kernel bios driver section sections sec chapter clause paragraph table figure
		appendix annex requirement abschnitt kapitel chapitre sección capítulo seção sezione capitolo hoofdstuk paragraaf`},
	{changeWord, `upgrade upgraded upgrading downgrade downgraded bump bumped unpacking`},
	{networkWord, `ip addr address host peer dns gateway via src dst remote nameserver resolver ping`},
	{fileSuffix, `png jpg jpeg gif svg webp ico css js jsx ts tsx json yaml yml toml xml html htm php txt log csv pdf doc docx
		xls xlsx gz tgz bz2 xz tar zip jar war dll exe msi rpm deb whl gem nupkg bin conf cfg ini properties pem crt cer key
		jks p12 service socket target timer mount slice scope go java rb aspx jsp sql bak tmp lock wav mp3 mp4 avif heic tiff scss woff automount device path`},
	{topLevel, `com org net edu gov mil int info biz io co ai dev cloud xyz online site tech eu us uk de fr es pt it nl be ch
		at se no dk fi cz ru ua cn jp kr hk tw sg au nz ca br mx ar za tr gr ie il vn tv example invalid local internal lan corp`},
	{reversedDomain, `com org java javax android self this`},
	{inlineTag, `b i em strong code span u tt`},
	{labelTag, `th td dt key name label span div`},
	{monthName, `january february march april may june july august september october november december jan feb mar apr jun
		jul aug sep sept oct nov dec januar jänner februar märz mai juni juli oktober dezember okt dez mär janvier février mars
		avril juin juillet août septembre octobre novembre décembre janv févr déc enero febrero marzo abril mayo junio julio
		agosto septiembre setiembre octubre noviembre diciembre ene abr ago dic janeiro fevereiro março maio junho julho
		setembro outubro novembro dezembro gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre januari
		februari maart mei augustus mrt mag giu lug ott fev января февраля марта апреля мая июня июля августа
		сентября октября ноября декабря`},
	{weekday, `monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun`},
	{dateLink, `of de del the day twenty thirty`},
	{dayName, `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
		fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth`},
	{ordinal, `st nd rd th er º 년 월 일 年 月 日`},
}

// classes maps the hash of each listed word to its class.
var classes = sync.OnceValue(func() *cue.Hashed[class] {
	m := new(cue.Hashed[class])
	for _, list := range wordLists {
		for word := range strings.FieldsSeq(list.words) {
			*m.At(hashWord([]byte(word))) |= list.class
		}
	}
	return m
})

// hashWord hashes a word so that case does not matter, in ASCII and in Latin-1's letters.
func hashWord(word []byte) uint64 {
	var hash uint64
	for _, c := range word {
		hash = (hash + uint64(c|0x20)) * 0x9e3779b97f4a7c15
	}
	return hash
}

// classOf returns the lists that word is in, in any case.
func classOf(word []byte) class {
	if len(word) == 0 || len(word) > 16 {
		return 0
	}
	return classes().Get(hashWord(word))
}

// is reports whether word is in one of the lists.
func is(word []byte, lists class) bool { return classOf(word)&lists != 0 }
