package explore

import "slices"

// queue holds walks by the place that they start from, so that one busy place cannot crowd out the others.
type queue struct {
	// places keeps the order, which a map would not.
	places []string
	walks  map[string][]walk
}

func (q *queue) push(job walk) {
	place := job.from.place
	if q.walks == nil {
		q.walks = map[string][]walk{}
	}
	if len(q.walks[place]) == 0 {
		q.places = append(q.places, place)
	}
	q.walks[place] = append(q.walks[place], job)
}

// pop takes the oldest or the newest walk of the eligible place with the least effort.
func (q *queue) pop(effort func(place string) (int, bool), newest bool) (job walk, ok bool) {
	best, least := -1, 0
	for i, place := range q.places {
		if spent, eligible := effort(place); eligible && (best < 0 || spent < least) {
			best, least = i, spent
		}
	}
	if best < 0 {
		return job, false
	}
	place := q.places[best]
	waiting := q.walks[place]
	if job, q.walks[place] = waiting[0], waiting[1:]; newest {
		job, q.walks[place] = waiting[len(waiting)-1], waiting[:len(waiting)-1]
	}
	if len(q.walks[place]) == 0 {
		q.places = slices.Delete(q.places, best, best+1)
	}
	return job, true
}
