package cue

type flags uint8

const (
	// spoken phrases announce a value in running text, not only as a key.
	spoken flags = 1 << iota
	// glued phrases may begin inside a word, as in PGPASSWORD.
	glued
	// alone phrases count only as a whole key, not as the end of a longer one.
	alone
	// numberless phrases count only with a word for "number" after them.
	numberless
	// leads marks a head that its owner follows with no link, as in "nome cliente".
	leads
	// dotted marks a phrase with full stops in it.
	dotted
	// present tells an entry of the kind None from no entry.
	present
)

// gluedFrom is the number of letters from which any phrase may be glued.
const gluedFrom = 8

// A row gives phrases, parted by commas, that announce one kind of value.
type row struct {
	kind    Kind
	flags   flags
	phrases string
}

// table holds the cues in English, German, French, Spanish, Portuguese, Italian and Dutch.
var table = []row{
	{Password, spoken | glued, `password, passwd, passphrase, passcode, passwort, kennwort, wachtwoord`},
	{Password, spoken | leads, `contraseña, senha, mot de passe, palavra-passe, parola d'ordine, clave de acceso, mdp`},
	{Password, spoken, `pwd, pw, seed phrase, recovery phrase, secret phrase`},
	{Password, glued, `storepass, keypass, dbpass, rootpw, bindpw, passw, psswd, pswd, requirepass, masterauth, userpass,
		sshpass, rediscli auth`},
	{Password, 0, `pass, psw, psk, pword, clave, mnemonic, password hash, pass hash, pw hash, password digest, passkey,
		security answer, secret answer, pre shared key, wifi key, wpa key, community string, snmp community, unicode pwd,
		auth user info`},

	{Token, spoken | glued, `token, secret, api key`},
	{Token, spoken, `access key, secret key, private key, license key, licence key, product key, auth key, encryption key,
		signing key, master key, recovery key, activation key, subscription key, session id, clé api, clave api, chave api,
		clave de api, chave de api, chiave api, api-schlüssel, api sleutel, clave secreta, chave secreta, clé secrète,
		jeton, recovery code, backup code, credential, credentials`},
	{Token, 0, `app key, application key, account key, client key, consumer key, shared key, session key, service key,
		storage key, admin key, write key, deploy key, server key, ssh key, priv key, crypt key, cipher key, aes key,
		hmac key, jwt key, sign key, decryption key, validation key, webhook key, integration key, routing secret,
		secret key base, access key id, secret id, key data, client key data, tls key, secure key, role key, functions key,
		jwt, bearer, creds, github pat, gitlab pat, gh pat, azure pat, devops pat, sessid, jsessionid, phpsessid, connect.sid, csrf, xsrf, auth code, authorization code,
		code verifier, client assertion, saml response, amz signature, goog signature, shared access signature,
		amz credential, hub signature, geheimnis, secreto, segredo, segreto, geheim, zugangsschlüssel, dockerconfigjson,
		dockercfg, totp seed, otp seed, secret string, secret text, auth pass, erlang cookie, maps key, stripe sk`},
	{Opaque, 0, `key, auth, sig, signature, hmac, session, sid, salt, pepper, schlüssel, clé, chave, chiave, sleutel`},
	{PIN, spoken, `pin, cvv, cvc, csc, cvn, otp, totp, security code, verification code, verification value, access code,
		authentication code, one-time code, login code, unlock code, mfa code, fa code, sms code, door code, puk, tan, geheimzahl, prüfnummer,
		prüfziffer, sicherheitscode, bestätigungscode, code secret, code confidentiel, code de sécurité, cryptogramme,
		code de vérification, código de seguridad, código de verificación, código de segurança, código de verificação,
		codice di sicurezza, codice di verifica, pincode, beveiligingscode, verificatiecode, nip`},
	{PIN, 0, `card code`},
	{Authorization, glued, `authorization, authorisation`},
	{Cookie, spoken | glued, `cookie`},

	{GovID, spoken, `ssn, social security, social insurance, national insurance, national id, national identity,
		national identification, national identifier, identity card, id card, identity document, id document, identification document,
		 government id, state id, voter id, tax id,
		taxpayer id, tax identification, taxpayer identification, tax identifier, itin, tin, ein,
		employer identification, nino, tfn, utr, passport, driver license, drivers license, driver's license,
		driver licence, drivers licence, driver's licence, driving licence, driving license, residence permit, green card,
		aadhaar, aadhar, pan card, nric, hkid, pesel, personnummer, fødselsnummer, henkilötunnus, hetu, cpr, cnp, oib, jmbg,
		tckn, kimlik, svnr, insz, egn, avs, idnr, rvnr, isikukood, asmens kodas, amka, teudat zehut, kennitala, mykad, cnic,
		emso, emirates id, rodne cislo, assurance sociale, numéro national, resident registration, ppsn, snils, steuer-id, steuernummer, steueridentifikationsnummer, identifikationsnummer,
		sozialversicherungsnummer, rentenversicherungsnummer, personalausweis, personalausweisnummer, ausweisnummer, ausweis,
		reisepass, reisepassnummer, passnummer, führerschein, führerscheinnummer, ahv, sécurité sociale, sécu, nir, insee,
		numéro fiscal, carte d'identité, pièce d'identité, passeport, permis de conduire, dni, nie, nif, nuss, nass, nss,
		curp, rfc id, rut, cuit, cuil, cédula, seguridad social, seguro social, pasaporte, documento de identidad,
		carnet de conducir, permiso de conducir, licencia de conducir, colegiado, nºcol, cpf, cnpj, cnh, rg, niss,
		cartão de cidadão, bilhete de identidade, contribuinte, passaporte, carta de condução, segurança social,
		codice fiscale, partita iva, carta d'identità, passaporto, patente, bsn, burgerservicenummer, sofinummer,
		rijksregisternummer, paspoort, paspoortnummer, rijbewijs, rijbewijsnummer`},
	{GovID, spoken | numberless, `license, licence, certificate, tax, id, identity, identification, sin, dl, vat, pps, ni,
		personal, alien, ss, pan, tax reference, tax file, steuer, sozialvers`},
	{GovID, 0, `sin, personal id, citizen id, resident id, tax code, fiscal code, vat id, ncol, npi, dea, d.n.i, n.i.f, s.s.n`},

	{Card, spoken, `card, credit card, debit card, iban, visa, mastercard, amex, american express, maestro, kreditkarte,
		kreditkartennummer, kartennummer, carte bancaire, carte de crédit, numéro de carte, tarjeta, tarjeta de crédito,
		cartão, cartão de crédito, carta di credito, numero di carta, creditcard, creditcardnummer, kaartnummer,
		international bank account, wallet`},
	{Card, 0, `cc, ccn, pan, discover, jcb, diners, diners club, unionpay, primary account number, wallet address,
		bitcoin address, btc address, eth address, ethereum address`},
	{Account, spoken, `account, acct, bank account, routing, routing transit, aba, sort code, bsb, bban, clabe, ifsc, mrn,
		medical record, patient id, member id, insurance id, subscriber id, beneficiary id, policy id number, medicare,
		medicaid, nhs, health plan, health card, health insurance, konto, kontonummer, bankleitzahl, blz, versichertennummer,
		versicherungsnummer, krankenversichertennummer, patientennummer, policennummer, compte bancaire, numéro de compte,
		rib, numéro de police, numéro d'assuré, cuenta bancaria, número de cuenta, nhc, historia clínica, cipa, póliza,
		tarjeta sanitaria, conta bancária, conta corrente, número da conta, nib, apólice, prontuário, utente number,
		conto corrente, numero di conto, tessera sanitaria, polizza, rekening, rekeningnummer, polisnummer, patiëntnummer`},
	{Account, spoken | numberless, `policy, insurance, member, membership, beneficiary, patient, subscriber, a/c, acc,
		checking, savings, loan, transit, chart, bank, kto, rek`},
	{Account, 0, `cuenta, conta, conto, compte, rtn, cip, episodio`},
	{BIC, spoken, `swift, bic, swift bic`},

	{Phone, spoken | glued, `phone, telephone, telefon, telefoon`},
	{Phone, spoken | leads, `teléfono, telefone, móvil, celular, cellulare, telemóvel`},
	{Phone, spoken, `tel, ph, mob, cel, fax, telefax, mobile, cell, cellphone, whatsapp, hotline, helpline, landline, call me, call us,
		text me, reach, dial, reach me, reach us, reached, contact us, contact me, call, telefonnummer, rufnummer, handy, handynummer,
		mobil, mobilnummer, portable, appelez, tlf, tfno, telf, tlfno, telfs, tef, telefoonnummer, mobiel, gsm,
		erreichen mich, erreichen uns, erreichbar, joignable, appelez-moi, llámame, llámeme, llámenos, llame, contacte, ligue, chiamami,
		contattami, chiama, bereikbaar, bel me, bel mij, bel ons`},
	{Phone, spoken | numberless, `contact, caller, callback, home, work, office, my, meine, mon, mi, meu, mio, mijn`},
	{Phone, 0, `fone, wa id, msisdn, caller id, tfn number, sms`},
	{Phone, alone, `office, desk`},
	{Postcode, spoken, `zip, zip code, postal code, postcode, plz, postleitzahl, code postal, código postal, cep, eircode,
		codice postale`},
	{Postcode, 0, `postal, cp, c.p`},
	{Postcode, alone, `cap`},

	{Email, glued, `email`},
	{Email, 0, `mail, email address, mail address, email id, e-mail-adresse, courriel, adresse e-mail, correo,
		correo electrónico, correio eletrônico, posta elettronica, e-mailadres`},
	{MAC, spoken, `mac, bssid, hwaddr`},
	{MAC, 0, `mac address, mac addr, hardware address, ether, device mac, mac id`},

	{Username, spoken, `user, username, user id, login name, login id, screen name, benutzer, benutzername,
		nutzername, utilisateur, nom d'utilisateur, identifiant, usuario, nombre de usuario, nome de usuário, utilizador,
		nome de utilizador, utente, nome utente, gebruiker, gebruikersnaam`},
	{Username, 0, `login, logname, logon, ruser, euser, suser, duser, usr, usr name, enduser id, uname, uid, nick, nickname, gamertag, account name,
		sam account name, principal name, upn, pguser, dbuser, authuser, remoteuser, ugi, twitter, instagram,
		twitter handle, user handle, social handle, skype, telegram, github handle, anmeldename, pseudo`},

	{Person, glued, `surname`},
	{Person, 0, `first name, last name, full name, given name, family name, middle name, maiden name, birth name,
		legal name, real name, preferred name, forename, fname, lname, name first, name last, name on card, name on account,
		your name, my name, printed name, print name, billing name, shipping name, name and surname, cardholder,
		account holder, policyholder, next of kin, emergency contact, contact person, signed by, vorname, nachname,
		familienname, geburtsname, vollständiger name, ansprechpartner, kontoinhaber, karteninhaber, prénom, nom de famille,
		nom complet, nom de naissance, nom et prénom, apellido, apellidos, nombre completo, primer nombre, sobrenome, apelido,
		nome completo, primeiro nome, nome próprio, cognome, nominativo, voornaam, achternaam, volledige naam, roepnaam,
		familienaam, remitido por, responsable clínico`},
	{Name, 0, `name, display name, naam`},
	{Name, leads, `nombre, nome, nom`},
	{Role, 0, `customer, attn, actor, patient, employee, person, people, contact, author, owner, member, applicant, candidate, student,
		guest, passenger, traveler, traveller, tenant, landlord, buyer, seller, borrower, lender, insured, claimant,
		beneficiary, recipient, sender, payee, payer, holder, subscriber, signer, signatory, witness, spouse, father, mother,
		guardian, doctor, physician, nurse, attorney, supervisor, assignee, reporter, reviewer, approver, committer,
		maintainer, requester, attendee, participant, resident, donor, client, staff, teacher, representative,
		created by, updated by, modified by, prepared by, approved by, reviewed by, submitted by, requested by, assigned to,
		reported by, authored by, signed-off-by, bill to, ship to, sold to, kunde, kundin, patientin, mitarbeiter, arzt,
		empfänger, absender, antragsteller, inhaber, kontakt, employé, médecin, destinataire, expéditeur, titulaire, auteur,
		cliente, paciente, empleado, médico, médica, titular, destinatario, remitente, solicitante, contacto, autor,
		funcionário, remetente, contato, paziente, dipendente, mittente, intestatario, autore, klant, medewerker,
		ontvanger, afzender, huisarts`},

	{Address, glued, `address, adresse, adres`},
	{Address, leads, `dirección, endereço, indirizzo`},
	{Address, 0, `addr, billing, shipping, residence, residencia, residenza`},
	{Street, 0, `street, street name, street address, address line, addr line, home address, postal address,
		mailing address, billing address, shipping address, delivery address, residential address, property address,
		house number, house no, building number, street number, apartment, apt no, apt number, apartment number, po box, secondary address, straße, strasse,
		hausnummer, anschrift, wohnanschrift, rue, adresse postale, adresse de livraison, adresse de facturation, domicile,
		calle, domicilio, dirección postal, dirección de envío, dirección de facturación, dirección para correspondencia,
		rua, morada, logradouro, endereço de entrega, indirizzo di spedizione, straat, straatnaam, huisnummer, woonadres`},
	{Place, 0, `city, town, county, state, province, district, suburb, locality, place of birth, birthplace, stadt, ort,
		wohnort, geburtsort, ville, ciudad, localidad, provincia, municipio, cidade, bairro, città, comune, stad, woonplaats`},

	{BirthDate, spoken, `dob, d.o.b, born, date of birth, birth date, birthdate, birthday, geburtsdatum, geburtstag,
		geboren, geb, date de naissance, né, née, nacimiento, nacido, nacida, nació, nascimento, nascido, nascida, nasceu,
		nascita, nato, nata, geboortedatum, cumpleaños`},
	{BirthDate, 0, `birth, bday, bdate, birth dt, birth year, year of birth, born on, born at, naissance, fecha nac,
		data nasc, data de nasc, date de naiss, fecha de nac, f.nac, geb datum, dob age`},
	{Trait, 0, `gender, sex, age, nationality, citizenship, occupation, job title, marital status, ethnicity, salary,
		blood type, geschlecht, beruf, sexe, nationalité, profession, sexo, edad, género, idade, sesso, età, geslacht, leeftijd`},
	{Org, 0, `company, employer, organization, organisation, business, firma, unternehmen, arbeitgeber, entreprise,
		société, empresa, azienda, bedrijf, werkgever`},
	{Host, glued, `host, hostname, fqdn`},

	// These end like a cue and are none.
	{None, 0, `page token, next token, continuation token, pagination token, sync token, cancellation token, cancel token,
		unexpected token, invalid token, unknown token, illegal token, max token, num token, total token, prompt token,
		completion token, input token, output token, eos token, bos token, pad token, unk token, sep token, cls token,
		mask token, embed token, image token, video token, lookahead token, special token, stop token, idempotency token, client request token, window token, app window token,
		public key, pub key, publishable key, public key token, primary key, foreign key, sort key, partition key, cache key,
		idempotency key, row key, object key, routing key, group key, host key, hash key, lookup key, dedup key, site key,
		translation key, message key, resource key, issue key, project key, gpg key, unique key, index key, lock key,
		ip address, ip addr, remote address, local address, server address, network address, listen address, bind address,
		memory address, base address, virtual address, web address, contract address, oldpwd, first pass, second pass,
		render pass, has password, use password, show password, require password, is secret, existing secret,
		pull secret, service account, storage account, gpio pin, led pin, magic cookie, system call, function call,
		method call, tool call, api call, max user, num user, total user, active user, concurrent user, http client`},

	{qualifier, glued, `male, female, nonbinary`},
	{qualifier, 0, `value, val, str, string, text, plain, plaintext, raw, enc, encrypted, encoded, hex, base, b, confirm,
		confirmation, repeat, again, new, old, current, prod, production, dev, staging, test, live, primary, secondary,
		backup, default, header, opt, optional, required, input, field, one, two`},
	{numeral, glued, `number, nummer, code`},
	{numeral, 0, `no, nr, num, nbr, numero, número, numéro`},
}

// otherScripts holds the commonest keys in Chinese, Japanese, Korean and Russian.
var otherScripts = []struct {
	kind    Kind
	phrases []string
}{
	{Password, []string{"密码", "密碼", "口令", "パスワード", "비밀번호", "пароль"}},
	{PIN, []string{"验证码", "暗証番号"}},
	{GovID, []string{"身份证", "身份证号", "身份证号码", "身分證", "护照号", "マイナンバー", "個人番号", "주민등록번호", "снилс", "инн", "паспорт"}},
	{Phone, []string{"电话", "電話", "电话号码", "電話番号", "手机", "手机号", "手机号码", "전화번호", "телефон"}},
	{Username, []string{"用户名", "ユーザー名", "логин"}},
	{Person, []string{"姓名", "氏名", "성명", "фамилия", "фио"}},
	{BirthDate, []string{"出生日期", "生年月日", "생년월일", "рождения"}},
}

// links may stand between the head of a label and its owner.
const links = " of for the de del la el do da du des di della dello van der "

// sameAsParent lists the keys that hold the value which their object's key announced.
const sameAsParent = " value values val text data raw plain plaintext number no num nr code current new old hash " +
	"primary secondary home work office personal national international formatted date default "

// children lists the keys that mean something only under a certain parent.
var children = []struct {
	parent Kind
	keys   string
	kind   Kind
}{
	{Name, nameParts, Person},
	{Person, nameParts, Person},
	{Role, " first last ", Person},
	{Username, " first last ", Person},
	{Username, " handle alias ", Username},
	{Role, " handle alias ", Username},
	{Address, addressParts, Street},
	{Street, addressParts + "name value ", Street},
	{GovID, " id ", GovID},
	{Card, " name ", Person},
	{BirthDate, " year month day ", BirthDate},
}

const (
	nameParts    = " first last middle given family full formatted "
	addressParts = " line lines number house building unit suite flat floor road full formatted "
)
