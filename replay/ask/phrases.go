package ask

import (
	"slices"
	"strings"
	"unicode"
)

// words is a sentence in lower case, with a space on each side of every word.
type words string

func wordsOf(sentence string) words {
	parts := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(sentence, "’", "'")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\''
	})
	return words(" " + strings.Join(parts, " ") + " ")
}

func (w words) has(phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(string(w), phrase) })
}

func (w words) startsWith(phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(string(w), phrase) })
}

func (w words) endsWith(phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasSuffix(string(w), phrase) })
}

// phrases matches whole words, except in the scripts that put no space between them.
func phrases(list string) (found []string) {
	for phrase := range strings.SplitSeq(list, ",") {
		phrase = strings.TrimSpace(phrase)
		if !strings.ContainsFunc(phrase, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Hangul) }) {
			phrase = " " + phrase + " "
		}
		found = append(found, phrase)
	}
	return found
}

var (
	// pleasantries open or close a conversation, with no work that waits on them.
	pleasantries = phrases(`anything else, something else i, anything more, anything specific, anything in particular, any other questions,
		any questions, can i help, may i help, can i assist, may i assist, can i do for you, does that help, does this help,
		how are you, how about you, feel free, know what you think, know how it goes,
		algo más, puedo ayudarte, autre chose, puis je vous aider, sonst noch, noch etwas, ich helfen, mais alguma coisa, posso ajudar,
		qualcos'altro, что то ещё, что то еще, чем могу помочь, 还有其他, 还有什么, 有什么可以帮, 有什么我可以帮, 他に何か, お手伝い, 도와드릴까요`)
	offers = phrases(`want me to, like me to, would you like, do you want, need me to, would it help, would that help,
		interested in, want a, want the,
		shall i also, should i also, quieres que, te gustaría, voulez vous que, veux tu que, möchtest du dass, möchten sie dass, quer que,
		vuoi che, хотите, 需要我, 要我, 要不要我`)
	// An agent that stops to offer a step waits for a go-ahead, unless the step is an extra: more help, or more than was asked for.
	extras = phrases(`also, too, as well, any, anything, something, more, further, additional, another, explain, elaborate,
		show you, walk, help,
		summarize, summarise, example, examples, add a test, add tests, deeper,
		explanation, summary, overview, walkthrough, breakdown, recap, rundown, diagram, details,
		también, aussi, auch, também, anche, также, 也, 还`)
	goAheads = phrases(`proceed, go ahead, continue, approve, this plan, the plan, prefer, rather, before i`)

	// Once the work is finished, any offer is an extra, but for a choice or a step that delivers or repairs it.
	finished = phrases(`done, finished, complete, completed, implemented, fixed, committed, pushed, merged, deployed, all set, tests pass,
		now works, works now`)
	denials   = phrases(`not, no, nothing, none, never, yet, haven't, hasn't, isn't, aren't, can't, couldn't, once, when, until, if`)
	nextSteps = phrases(`or, commit, push, merge, deploy, release, publish, apply, pr, pull request, fix,
		revert, delete, remove, start, move on, next`)
	// checks ask for a verdict on a proposal, and otherwise only whether all is clear.
	checks = phrases(`make sense, makes sense, that clear, all clear, sound good, sounds good,
		look good, looks good, look right, answer your question`)
	proposals = phrases(`plan, propose, proposal, proposed, suggest, recommend, approach, design, draft, i'd, i would, i'll, we could`)

	// reports end the words that lead to quoted text.
	reports = phrases(`shows, says, reads, read, prints, displays, asks, prompts, outputs, logs,
		returns, see, sees, message, text, label`)
	continuations = phrases(`or, and, otherwise, if so, if not, oder, ou, или`)

	opensChoice = phrases(`what, which, how, where, when, who`)

	addresses        = phrases(`you, your, you'd, you're, should i, shall i, should we, shall we, may i, me to`)
	leadsToQuestions = phrases(`question, questions, clarify, clarification, confirm, decide, decision, decisions, before i,
		need to know, tell me, let me know, 确认, 问题`)
	wonders = phrases(`why, so why, but why, the result, the catch, the fix, the cause, the problem`)
	answers = phrases(`yes, no, because, not, it's, it is, it was, nothing`)

	conditions = phrases(`if you, if you'd, if you're, if needed, if there, if anything, whenever`)
	requests   = phrases(`please confirm, please choose, please pick, please select, please provide,
		please share, please paste, please clarify,
		please specify, please advise, please approve, please tell me, please reply, please answer, please send,
		let me know which, let me know what, let me know whether, let me know how you, let me know once, let me know where, let me know your,
		tell me which, tell me what, tell me whether, tell me when, tell me how, your call, waiting for your, waiting on your, awaiting your,
		need your, needs your, need you to, once you confirm, once you approve,
		请确认, 请选择, 请提供, 请告诉我, 教えてください, 選んでください, bitte bestätige, bitte bestätigen, por favor confirma, merci de confirmer, подтвердите, уточните`)
	invitations = phrases(`let me know, tell me, say so`)
	orders      = phrases(`tell me, reply, confirm, pick one, choose one, send me, give me`)
	needs       = phrases(`i need, i'll need, i still need`)
	blockers    = phrases(`to continue, to proceed, before i, from you, to go on, to know, and i'll, so i can`)

	// An agent says that it has stopped outright, under a label, by what it holds back, or by what it does once the user has acted.
	halts = phrases(`i've paused here, i paused here, pausing here, i'm holding off, i'll hold off, i'm blocked, i am blocked,
		i'm stuck, standing by,
		i can't continue, i cannot continue, i can't proceed, i cannot proceed, wait for your, pending your, over to you,
		i need a decision, i need an answer, i need approval, i need confirmation, i need permission`)
	demands = phrases(`decision needed, decision required, action needed, action required, input needed, input required, approval needed,
		approval required, confirmation needed, confirmation required, blocked on, awaiting, waiting for approval, waiting for confirmation`)
	holdsBack = phrases(`i won't, i will not, i'll wait, i'll leave, i'll hold, i haven't, i can't, i cannot, i'm waiting,
		i'm not, i've stopped, i stopped,
		i've paused, i paused, holding off, on hold`)
	untilUser = phrases(`until you, until you've, until i hear, unless you, without your, for you to, so you can decide`)
	userActs  = phrases(`say the word, just say, say go, let me know when, let me know once, ping me, once you, once you've,
		after you, after you've,
		when you've, give me, send me, paste, pick, choose, approve, confirm, go ahead`)
	readiness    = phrases(`ready to, i'm ready to`)
	whenUserIs   = phrases(`when you are`)
	agentFollows = phrases(`i'll, i will, then i can, and i can, so i can`)
)
