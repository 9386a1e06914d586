package redact

import "strings"

// The senses of everyday words.
const (
	commonWord sense = 1 << iota
	// defaultWord is a password that software comes with, or a word that code and commands are full of.
	defaultWord
	// namesSetting ends the name of a setting that is no secret.
	namesSetting
)

// isDefault also knows the words of the vocabulary, such as "password" and "mysql".
func isDefault(word string) bool {
	return everyday.senseOf(word)&defaultWord != 0 || senseOf(word) != 0
}

func isCommonWord(word string) bool {
	for _, ending := range [...]string{"", "s", "d", "ed", "ing"} {
		if stem, found := strings.CutSuffix(word, ending); found && everyday.senseOf(stem)&commonWord != 0 {
			return true
		}
	}
	return false
}

// everyday is short on purpose: it has only words that a chat about software is likely to use in their own sense.
// A word that it lacks is hidden everywhere, which is the safe mistake.
var everyday = index(map[sense]string{
	defaultWord: `postgres postgresql administrator changeme changeit localhost guest test testing demo development production
		staging local docker rabbitmq mongodb elastic elasticsearch oracle sqlite grafana keycloak minioadmin airflow jenkins
		tomcat vagrant ubuntu debian linux raspberry wordpress django laravel rails python node java react nginx apache
		debug info warn warning error main master develop server config data install start stop update create delete`,
	namesSetting: `host hostname port user username login account db database schema table region zone bucket queue topic model
		level environment stage profile driver adapter backend engine connection locale lang language tz timezone project app
		service namespace branch tag image org organization team theme platform target protocol cluster channel role`,
	commonWord: `about accept action active address after agent alert allow always amount another answer apple application archive
		author automatic back backup balance banana base basket batch before begin best better between bill billing black block
		blue board body book both bottom branch break bridge bring broken browser bucket budget buffer business button
		calendar call cancel card cart category center chain change channel chart chat check child choose city clean clear
		click clock close cloud cluster coffee collect color come comment common company compare complete computer console
		contact container content context continue control copy country course cover custom customer daily dark dashboard date
		design desktop detail developer device direct directory disable display document done double down download draft
		driver each early easy edit editor email enable engine enterprise entry environment event every except exist expect
		expire explain export external fail failure fake family fast feature feed fetch filter final find finish first
		flow folder follow forest form forward frame free friend front full future game garden gateway general generate give
		global golden graph great green group guide handle happy have head health hello help high history hold home hour house
		human idea image import important inside instance integration interface internal internet inventory invoice issue item
		join just keep kernel language large last later launch layer layout learn leave left letter level library light like
		line link list little live load location lock look loop love machine make manage manual many market match maybe media
		member memory menu merge middle minute mobile mock model module money monitor month more morning most move much music
		native need network never night normal note nothing notice offline office online open operator orange order original
		other outside over owner package page panel paper parent parse part partner party patch payment people person phone
		picture place plan platform play player plugin point pool portal post power press preview price print problem process
		profile program project property proxy pull purple push quality query question queue quick range rate real reason
		record region register regular release remote remove report resource response result return review role room round
		route router runner sale sample sandbox save scale schedule school screen script search second section security select
		send setting setup share shell shop should side silver single small social software some something sound space special
		spring stable stack staff stage standard static step still storage story student submit success summer super support
		switch sync system table take target task teacher team template temporary than then there these they thing think third
		ticket time today tomorrow tool topic total track train transfer tree turn under unit until upload useful using
		vendor verify very video view virtual visit wait wallet want watch water weather website week welcome well were what
		when where which while white whole window winter without word work worker world would year yellow`,
})
